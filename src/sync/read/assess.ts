import { type Change, changedPaths } from "../../change/change.ts";
import { advance, conclude, type Needs, type Occasion } from "../../gate/advance.ts";
import { readForced } from "../../gate/commands/weigh.ts";
import type { Judged } from "../../gate/judge.ts";
import { checkName } from "../../gate/pull/check-names.ts";
import type { Pull } from "../../gate/pull/pull.ts";
import { type Opened, openRecord } from "../../gate/record/open-record.ts";
import type { Facts } from "../../gate/record/record.ts";
import type { Job } from "../../gate/requirements/command.ts";
import { anchorFor, factsKey, factsOf, ruleFilesIn } from "../../gate/state/facts.ts";
import { describeRefusal } from "../../render/sentences/refusals.ts";
import type { Rules } from "../../rules/load-rules.ts";
import { changedScripts } from "../../rules/scripts/changed-scripts.ts";
import { type Door, startWork } from "../host/door.ts";
import { Impossible, unless } from "../host/errors.ts";
import type { Host } from "../host/host.ts";
import { readRejectedElsewhere } from "./read-elsewhere.ts";
import { readPeople, readPerson } from "./read-people.ts";
import { withPreviews } from "./read-previews.ts";
import { readRuns } from "./read-runs.ts";
import { skippedSince } from "./read-since.ts";

export interface Assessment extends Judged {
  /** The summary comment as it was found. */
  opened: Opened;
  /** The name of the required check. */
  name: string;
  /** What this assessment handed to `door.start`. */
  started: Job[];
}

type Answers = { [Need in keyof Needs]: (...args: Parameters<Needs[Need]>) => Promise<ReturnType<Needs[Need]>> };

export async function readCheckName(host: Host, { target, defaultBranch }: Pull): Promise<string> {
  const { config } = await host.readRules(defaultBranch.commit);
  return checkName(target.branch, defaultBranch.branch, config.branches);
}

async function readFacts(host: Host, pull: Pull, rules: Rules, mergeBase: string, change: Change): Promise<Facts> {
  const paths = changedPaths(change.files);
  const trees = { before: host.tree(mergeBase), after: host.tree(pull.head) };
  const [proposed, scripts, role, gates] = await Promise.all([
    ruleFilesIn(paths, rules).length > 0 ? host.readRules(pull.head) : null,
    changedScripts(rules.cycles, paths, trees),
    pull.fork ? host.readRole(pull.author.login) : null,
    host.phaseGates(trees.after, paths, rules),
  ]);
  const key = factsKey(pull.head, mergeBase, rules);
  return {
    key,
    head: pull.head,
    mergeBase,
    outsider: role === "none",
    gates,
    ...factsOf(change, { rules, proposed, scripts }),
  };
}

function readRerun({ rerun }: Door, rules: Rules): Occasion["rerun"] {
  if (!rerun) return undefined;
  const ids = readForced(rerun.words, rules);
  if (!Array.isArray(ids)) throw new Impossible(describeRefusal(ids, "verify"), "Nothing was changed.");
  return { by: rerun.by, ids };
}

/** Reads all that bears on a pull request and decides. It writes nothing to the pull request. */
export async function assess(host: Host, pull: Pull, door: Door = {}): Promise<Assessment> {
  const opened = openRecord(pull);
  const stored = opened.record;
  const [rules, name, head, mergeBase] = await Promise.all([
    host.readRules(pull.target.commit),
    readCheckName(host, pull),
    host.readHead(pull.head, pull.fork),
    host.readMergeBase(pull.base, pull.head),
  ]);
  let reading: Promise<Change> | undefined;
  const readChange = () => (reading ??= host.readChange(mergeBase, pull.head, pull.number));
  const known = stored.facts?.key === factsKey(pull.head, mergeBase, rules) ? stored.facts : null;
  const facts = known ?? (await readFacts(host, pull, rules, mergeBase, await readChange()));

  const answers: Answers = {
    runs: (runs, doubted) => readRuns(runs, host, { ...door, doubted: doubted && door.start !== undefined }),
    head: (commit) => host.readHead(commit),
    rejectedElsewhere: () => readRejectedElsewhere(host, { pull, facts }, readChange),
    approver: (login) => unless([403], readPerson(login, true, host, { pull, rules, facts })),
    people: (requests) => readPeople(requests, host, { pull, rules, facts }),
    start: (jobs) => startWork(door, { jobs, head: pull.head, rules: pull.target.commit, pull: pull.number }),
    skippedSince: async (questions) =>
      door.select
        ? skippedSince(questions, host, door.select, { pull, rules, mergeBase, change: await readChange() })
        : null,
    async select(cycles, forced) {
      if (!door.select) return null;
      const change = await readChange();
      const { selections, warnings } = await door.select({ cycles, change, forced, send: rules.config.model.send });
      return { selections: selections.map((one) => ({ ...one, file: anchorFor(one.file, change.files) })), warnings };
    },
  };
  const occasion = { rerun: readRerun(door, rules), recheck: door.recheck, planFailed: door.planFailed };
  const steps = advance({ pull, head, rules, facts, record: stored }, occasion);
  let step = steps.next();
  while (!step.done) step = steps.next(await Reflect.apply(answers[step.value.need], null, step.value.args));
  return { ...step.value, state: await withPreviews(host, step.value.state), opened, name };
}

/** The same assessment, with every job's result read afresh. */
export async function recheck(host: Host, assessment: Assessment): Promise<Assessment> {
  const { state } = assessment;
  const runs = await readRuns(state.record.runs, host, { recheck: true });
  return { ...assessment, ...conclude({ ...state, record: { ...state.record, runs } }) };
}
