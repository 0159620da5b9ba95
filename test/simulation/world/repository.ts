// A stand-in for git: commits are plain objects, and rules are written from descriptions that the oracle reads back.
import { hash } from "node:crypto";

export const CONFIG = ".github/verify-cycles.yml";
export const WORKFLOW = ".github/workflows/ci.yml";
export const SCRIPT = "scripts/unit.sh";
/** A change to this file stands for one with too many files to list. */
export const HUGE = "vendor/huge";
export const BROKEN = "check: [";
export const TEAM = "org/payments";

export interface CycleSpec {
  id: string;
  run?: string;
  /** A `Check:` from outside Actions, and those that name jobs of the team's workflow. */
  check?: string;
  jobs?: string[];
  advisory?: boolean;
  retries?: number;
  boxes?: boolean;
  always?: boolean;
  path?: string;
  /** The stand-in model calls for the cycle when this file changes. */
  concerns?: string;
  approvers?: string[];
}

export type Cycle = CycleSpec & { text: string };

export const CYCLES: CycleSpec[] = [
  { id: "unit", run: `sh ${SCRIPT}`, always: true },
  { id: "look", boxes: true, path: "a.js" },
  { id: "pay", boxes: true, concerns: "a.js", approvers: ["reviewer", TEAM] },
  { id: "perf", run: `git ls-files | xargs ./${SCRIPT}`, concerns: "b.js", retries: 1 },
  { id: "both", run: "true", boxes: true, path: "b.js" },
  { id: "e2e", check: "e2e", path: "a.js" },
  { id: "hint", run: "true", always: true, advisory: true },
  { id: "test", jobs: ["test", "lint"], concerns: "b.js" },
  { id: "site", jobs: ["browser"], path: "a.js" },
  { id: "size", jobs: ["size"], path: "c.js", advisory: true },
];

export const SETTINGS = {
  required: { check: "required" },
  disabled: { check: "disabled" },
  branches: { branches: ["main", "lax"] },
  forks: { forks: "run" },
  protect: { protect: ["b.js"] },
  reviewers: { approval: { reviewers: 2 } },
  approvers: { approval: { approvers: ["colleague", "admin"] } },
  "few-approvers": { approval: { approvers: ["author", "reviewer"] } },
  "allow-author": { approval: { "allow-author": true } },
  "require-sha": { approval: { "require-sha": true } },
  "require-ticks": { approval: { "require-ticks": true } },
  reviews: { approval: { reviews: true } },
  timer: { approval: { "auto-approve-after": "60 min" } },
  carry: { "carry-over": true },
  limits: { limits: { iterations: 1, "no-progress": 1 } },
};
export type Setting = keyof typeof SETTINGS;

/** JSON is YAML, and the oracle can read it without our parser. */
export function configText(settings: Setting[]): string {
  const parts: { approval?: object }[] = settings.map((name) => SETTINGS[name] as object);
  const approval = Object.assign({}, ...parts.map((part) => part.approval));
  return JSON.stringify(Object.assign({}, ...parts, { approval }));
}

export const cycleFile = (id: string) => `.claude/verify-cycles/${id}.md`;

export function cycleText(id: string, edition = 0): string {
  const spec = CYCLES.find((cycle) => cycle.id === id);
  return [
    `# ${id.toUpperCase()}\n`,
    spec.run && `Run: ${spec.run}`,
    spec.check && `Check: ${spec.check}`,
    ...(spec.jobs ?? []).map((job) => `Check: ${job}`),
    spec.advisory && "Required: no",
    spec.retries && `Retries: ${spec.retries}`,
    spec.always && "When: always",
    spec.concerns && `When: ${spec.concerns} behaves differently`,
    spec.path && `Paths: ${spec.path}`,
    spec.approvers && `Approvers: ${spec.approvers.join(", ")}`,
    `\nEdition ${edition}.\n`,
    spec.boxes && "- [ ] It works\n- [ ] It is quick\n",
  ]
    .filter(Boolean)
    .join("\n");
}

export type Files = Record<string, string | undefined>;

export interface Commit {
  sha: string;
  files: Files;
  /** The commit of another branch that it is built on. */
  base: Commit | null;
  /** What it lays over its base. */
  edits: Files;
  /** Its base, or an earlier commit of its own branch. */
  parent: Commit | null;
  author: string;
}

const shas: string[] = [];

export function makeCommit(
  commits: Map<string, Commit>,
  base: Commit | null,
  edits: Files,
  { parent = base, author = "author" } = {},
): Commit {
  const sha = (shas[commits.size] ??= hash("sha1", String(commits.size)));
  const commit = { sha, base, edits, files: { ...base?.files, ...edits }, parent, author };
  commits.set(sha, commit);
  return commit;
}

/** Newest first, from the commit itself. */
const ancestry = (commit: Commit | null): Commit[] => (commit ? [commit, ...ancestry(commit.parent)] : []);

/** The commits that `head` has and `base` lacks. */
export function commitsOver(base: Commit, head: Commit): Commit[] {
  const known = ancestry(base);
  return ancestry(head).filter((commit) => !known.includes(commit));
}

export const mergeBase = (base: Commit, head: Commit): Commit => commitsOver(base, head).at(-1)?.parent ?? head;

export const differences = (before: Commit, after: Commit): string[] =>
  Object.keys({ ...before.files, ...after.files })
    .filter((path) => before.files[path] !== after.files[path])
    .sort();

/** Each changed path with its content at both ends. */
export function changeOf(target: Commit, head: Commit): { paths: string[]; change: string } {
  const base = mergeBase(target, head);
  const paths = differences(base, head);
  return { paths, change: paths.map((path) => `${path}|${base.files[path]}|${head.files[path]}`).join("|") };
}

export const cyclesAt = ({ files }: Commit): Cycle[] =>
  CYCLES.flatMap((spec) => (files[cycleFile(spec.id)] ? [{ ...spec, text: files[cycleFile(spec.id)] }] : []));

export const isBroken = (commit: Commit) => commit.files[CONFIG] === BROKEN;

export const configAt = (commit: Commit) =>
  JSON.parse((!isBroken(commit) && commit.files[CONFIG]) || '{"approval":{}}');
