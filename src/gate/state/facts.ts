import { digest } from "../../base/digest.ts";
import { describeProblem, type Problem } from "../../base/problem.ts";
import { clip } from "../../base/text.ts";
import { type Change, type ChangedFile, changedPaths, fingerprint } from "../../change/change.ts";
import { CONFIG_FILE } from "../../rules/config/config.ts";
import { CYCLE_FOLDERS } from "../../rules/cycles/cycle.ts";
import { mustFailBefore } from "../../rules/cycles/fails-before.ts";
import { matchPaths } from "../../rules/globs/match-paths.ts";
import type { Rules } from "../../rules/load-rules.ts";
import { OWNERS_FILES } from "../../rules/owners/owners.ts";
import { ownedIn } from "./owned.ts";

const WORKFLOW_FOLDERS = [".github/workflows", ".github/actions"];
const MOST_LISTED = 20;
const MOST_MARKS = 30;

/** Also true of a link or a file that takes the place of a folder above them. Case is ignored, as some disks do. */
const touches = (roots: string[]) => (path: string) =>
  roots.some((root) => {
    const [a, b] = [`${root}/`.toLowerCase(), `${path}/`.toLowerCase()];
    return a.startsWith(b) || b.startsWith(a);
  });

export const ruleFilesIn = (paths: string[], { linked }: Pick<Rules, "linked">): string[] =>
  paths.filter(touches([...CYCLE_FOLDERS, CONFIG_FILE, ...linked]));

/** The rules, the workflows, what the config protects, and CODEOWNERS if it says who signs. */
export const judgingFiles = (paths: string[], rules: Pick<Rules, "config" | "linked" | "owners">): string[] => [
  ...ruleFilesIn(paths, rules),
  ...paths.filter(touches(WORKFLOW_FOLDERS)),
  ...paths.filter(matchPaths(rules.config.protect)),
  ...paths.filter((path) => rules.owners !== undefined && OWNERS_FILES.includes(path)),
];

export const few = (problems: Problem[], max = 300): string[] =>
  problems.slice(0, MOST_LISTED).map((problem) => clip(describeProblem(problem), max));

/** Only says when to read the change again, so it may hash anything. */
export const factsKey = (head: string, mergeBase: string, { cycles, ...rest }: Rules): string =>
  digest(head, mergeBase, rest, ...cycles.map(({ hash }) => hash));

/** GitHub takes a comment on a file of the diff, under its new name. */
export function anchorFor(path: string, files: ChangedFile[]): string {
  const file = files.find((file) => file.path === path || file.oldPath === path);
  return clip(file?.path ?? "", 300);
}

interface Reading {
  rules: Rules;
  /** The head's rules, if the change touches them. */
  proposed: Rules | null;
  /** What it changes of the scripts that cycles start. */
  scripts: string[];
}

/** What a change is, and what it does to the things that judge it. */
export function factsOf({ files, complete }: Change, { rules, proposed, scripts }: Reading) {
  const paths = changedPaths(files);
  const ruleFiles = ruleFilesIn(paths, rules);
  const judges = [...new Set([...judgingFiles(paths, rules), ...scripts])];

  // A branch may carry an old fault that the target has mended since. Only what it changes is its own.
  const isConfig = ({ file }: Problem) => file === CONFIG_FILE;
  const errors = (proposed?.errors ?? []).filter((error) =>
    ruleFiles.some((path) => (path === CONFIG_FILE) === isConfig(error)),
  );
  const known = rules.warnings.map(describeProblem);
  const warnings = (proposed?.warnings ?? []).filter(
    (warning) => ruleFiles.includes(warning.file) && !known.includes(describeProblem(warning)),
  );
  const needNoProof = rules.cycles.filter(
    (cycle) => complete && cycle.failsBefore.length > 0 && !mustFailBefore(cycle, paths),
  );
  const first = files.find(({ after }) => after !== null) ?? files[0];
  return {
    fingerprint: fingerprint(files),
    files: files.length,
    complete,
    anchor: anchorFor(judges.find((name) => paths.includes(name)) ?? first?.path ?? "", files),
    judges: judges.slice(0, MOST_LISTED).map((name) => clip(name, 200)),
    moreJudges: Math.max(0, judges.length - MOST_LISTED),
    // Hashes sort at random, so the first few are a fair sample of a wide change.
    marks: marksOf(files).sort().slice(0, MOST_MARKS),
    ...(needNoProof.length > 0 && { needNoProof: needNoProof.map(({ id }) => id) }),
    owned: ownedIn({ files, complete }, rules),
    repairs: proposed?.errors.length === 0 && (paths.includes(CONFIG_FILE) || !rules.errors.some(isConfig)),
    errors: few(errors, 500),
    warnings: few(warnings),
  };
}

const EMPTY_FILE = /^(e69de29bb2d1|473a0f4c3be8)/;

/** A short mark for each file's new content, or for its deletion. Moving a file does not alter it. */
export const marksOf = (files: ChangedFile[]): string[] =>
  files
    .filter(
      ({ after, oldPath, before }) => !EMPTY_FILE.test(after?.blob ?? "") && !(oldPath && after?.blob === before?.blob),
    )
    .map(({ path, after }) => digest(after?.blob ?? path).slice(0, 7));
