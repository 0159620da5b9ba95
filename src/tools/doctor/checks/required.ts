// The checks that a branch requires.

import { isOwnCheck } from "../../../gate/pull/check-names.ts";
import type { GitHub } from "../../../github/api/client.ts";
import { type CiJob, fits, makersOf, namesJob, patternOf } from "../../../rules/ci/job.ts";
import type { Config } from "../../../rules/config/config.ts";
import type { Rules } from "../../../rules/load-rules.ts";
import { unless } from "../../../sync/host/errors.ts";
import { type Finding, findingsOn } from "./finding.ts";

export const ACTIONS_APP = 15368;

export interface RequiredCheck {
  context: string;
  /** The only App that can satisfy it. */
  source: number | null;
}

/** From rulesets and from classic protection. */
export async function readRequired({ api, repo }: GitHub, branch: string): Promise<RequiredCheck[]> {
  const [rules, { data }] = await Promise.all([
    unless([403, 404], api.paginate(api.rest.repos.getBranchRules, { ...repo, branch, per_page: 100 })),
    api.rest.repos.getBranch({ ...repo, branch }),
  ]);
  const classic = data.protection.required_status_checks;
  const check = (context: string, app?: number | null) => ({ context, source: app && app > 0 ? app : null });
  return [
    ...(rules ?? [])
      .flatMap((rule) =>
        rule.type === "required_status_checks" ? (rule.parameters?.required_status_checks ?? []) : [],
      )
      .map(({ context, integration_id }) => check(context, integration_id)),
    ...(classic?.checks ?? []).map(({ context, app_id }) => check(context, app_id)),
    ...(classic?.contexts ?? []).map((context) => check(context)),
  ];
}

/** Those that are named outright. Which branches a glob stands for is not known here. */
export const gatedBranches = ({ branches }: Config, main: string): string[] =>
  branches.length > 0 ? branches.filter((branch) => !/[*?{[]/.test(branch)) : [main];

export const sourcesOf = (required: RequiredCheck[], name: string): number[] =>
  required.flatMap(({ context, source }) => (context === name && source ? source : []));

/** A skipped job passes. But a skipped matrix or caller has one check, under a name that is none of its legs'. */
export function checkLeftWaiting(required: RequiredCheck[], { jobs, cycles }: Rules, branch: string): Finding[] {
  const followsSelection = ({ file, needs }: CiJob) =>
    jobs.some((other) => other.selects && other.file === file && needs.includes(other.id));
  const waits = (name: string) => (job: CiJob) =>
    followsSelection(job) &&
    job.unexpanded.length > 0 &&
    !job.unexpanded.some((own) => own.toLowerCase() === name.toLowerCase());
  const names = [...new Set(required.map(({ context }) => context))].filter(
    (name) => !isOwnCheck(name) && makersOf(name, undefined, jobs).some(waits(name)),
  );
  if (names.length === 0) return [];
  // A check that leaves the rules, and that no required cycle waits for, would block nothing any more.
  const awaited = cycles.flatMap((cycle) => (cycle.required ? cycle.checks : []));
  const covers = (check: string, name: string) =>
    fits(patternOf(check), name) || makersOf(name, undefined, jobs).every((job) => namesJob(check, job));
  const loose = names.filter((name) => !awaited.some((check) => covers(check, name)));
  const quoted = (list: string[]) => list.map((name) => `"${name}"`).join(", ");
  const first =
    loose.length > 0 ? `First give a required cycle a "Check:" for ${quoted(loose)}, which none waits for. ` : "";
  return [
    findingsOn("required-check").stuck(
      `${branch} requires ${quoted(names)}. When selection skips such a job, that check never comes.`,
      `${first}Once "verify-cycles" is required, which waits for the selected jobs, take these out of the branch's rules.`,
    ),
  ];
}
