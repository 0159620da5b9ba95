import { digest } from "../../base/digest.ts";
import { describeProblem } from "../../base/problem.ts";
import { clip } from "../../base/text.ts";
import { type Change, type ChangedFile, changedPaths, fingerprint } from "../../change/change.ts";
import type { Pull } from "../../gate/pull.ts";
import type { Facts } from "../../gate/record/record.ts";
import type { Rules } from "../../gate/rules.ts";
import { CONFIG_FILE } from "../../rules/config/config.ts";
import { CYCLE_FOLDERS } from "../../rules/cycles/cycle.ts";
import { matchPaths } from "../../rules/globs.ts";
import { changedScripts } from "../../rules/scripts/changed-scripts.ts";
import { commandKey } from "../../tools/flow/artifacts/values.ts";
import type { Host } from "../host.ts";

const WORKFLOW_FOLDERS = [".github/workflows", ".github/actions"];
const MOST_LISTED = 20;

/** Also true of a link or a file that takes the place of a folder above them. Case is ignored, as some disks do. */
const touches = (roots: string[]) => (path: string) =>
  roots.some((root) => {
    const [a, b] = [`${root}/`.toLowerCase(), `${path}/`.toLowerCase()];
    return a.startsWith(b) || b.startsWith(a);
  });

const few = (texts: string[], max = 300): string[] => {
  const kept = texts.slice(0, MOST_LISTED).map((text) => clip(text, max));
  return texts.length > MOST_LISTED ? [...kept, `${texts.length - MOST_LISTED} more`] : kept;
};

export const factsKey = (pull: Pull, mergeBase: string, { cycles, ...rest }: Rules): string =>
  digest(pull.head, mergeBase, rest, ...cycles.map(({ hash }) => hash));

/** GitHub takes a comment on a file of the diff, under its new name. */
export function anchorFor(path: string, files: ChangedFile[]): string {
  const file = files.find((file) => file.path === path || file.oldPath === path);
  return clip(file?.path ?? "", 300);
}

async function readGates(host: Host, pull: Pull, rules: Rules, paths: string[]): Promise<Facts["gates"]> {
  if (!rules.config.flow.enforce) return [];
  const { pullGates } = await import("../../tools/flow/pull-gates.ts");
  const gates = await pullGates(host.tree(pull.head), paths, rules.config.flow);
  return gates.map(({ phase, state, restartFrom, problems, claims }) => ({
    phase,
    state,
    restartFrom,
    problems: few(problems.map(describeProblem)),
    claims: [...new Set(rules.cycles.flatMap(({ run }) => run))].filter((command) =>
      claims.includes(commandKey(command)),
    ),
  }));
}

export async function readFacts(
  host: Host,
  pull: Pull,
  rules: Rules,
  mergeBase: string,
  change: Change,
): Promise<Facts> {
  const paths = changedPaths(change.files);
  const ruleFiles = paths.filter(touches([...CYCLE_FOLDERS, CONFIG_FILE, ...rules.linked]));
  const trees = { before: host.tree(mergeBase), after: host.tree(pull.head) };
  const [proposed, scripts, role, gates] = await Promise.all([
    ruleFiles.length > 0 ? host.readRules(pull.head) : null,
    changedScripts(rules.cycles, paths, trees),
    pull.fork ? host.readRole(pull.author.login) : null,
    readGates(host, pull, rules, paths),
  ]);
  const judges = [
    ...new Set([
      ...ruleFiles,
      ...paths.filter(touches(WORKFLOW_FOLDERS)),
      ...paths.filter(matchPaths(rules.config.protect)),
      ...scripts,
    ]),
  ];

  // A branch may carry an old fault that the target has mended since. Only what it changes is its own.
  const errors = (proposed?.errors ?? []).filter((error) =>
    error.startsWith(`${CONFIG_FILE}:`) ? paths.includes(CONFIG_FILE) : ruleFiles.some((path) => path !== CONFIG_FILE),
  );
  const mendsConfig = paths.includes(CONFIG_FILE) || !rules.errors.some((error) => error.startsWith(`${CONFIG_FILE}:`));
  const warnings = (proposed?.warnings ?? []).filter(
    (warning) => !rules.warnings.includes(warning) && ruleFiles.some((path) => warning.startsWith(`${path}:`)),
  );
  const present = change.files.filter(({ after }) => after !== null);
  return {
    key: factsKey(pull, mergeBase, rules),
    head: pull.head,
    fingerprint: fingerprint(change.files),
    files: change.files.length,
    complete: change.complete,
    anchor: anchorFor(
      judges.find((name) => paths.includes(name)) ?? (present[0] ?? change.files[0])?.path ?? "",
      change.files,
    ),
    outsider: role === "none",
    judges: few(judges, 200),
    repairs: proposed?.errors.length === 0 && mendsConfig,
    errors: few(errors, 500),
    warnings: few(warnings.map((warning) => `In this change, ${warning}`)),
    gates,
  };
}
