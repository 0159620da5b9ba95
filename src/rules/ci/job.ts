// The jobs of a repository's own workflows, and which checks are whose.

/** A name as its fixed parts, with any text between one and the next. All in lower case, as GitHub compares them. */
export type Pattern = string[];

export interface CiJob {
  /** Of its workflow. */
  file: string;
  id: string;
  /** What a `Check:` may call it. */
  aliases: string[];
  /** The names of its checks. */
  names: Pattern[];
  /** Its name with any text for each expression. That fits a leg which a change adds to its matrix. */
  anyLeg: Pattern[];
  /** The name of its one check when it ends before it has legs or called jobs. Empty if it never has any. */
  unexpanded: string[];
  /** It calls a workflow, whose jobs get their checks one after another. */
  calls: boolean;
  /** All the jobs that it waits for, also through others. */
  needs: string[];
  /** How many jobs GitHub makes of it, as far as the file says. */
  legs: number;
  /** It has a `mode: select` step. */
  selects: boolean;
  /** The events that start its workflow. */
  events: string[];
  /** Patterns for the targets of the pull requests whose every push starts its workflow, if `paths` allow. */
  branches: string[];
  /** Its workflow has no `paths` for pull requests. */
  anyPath: boolean;
  /** Its own path filter may leave it out. */
  filtered: boolean;
  /** Its `if`, or that of a job that it needs, asks whether the pull request is a draft. */
  skipsDrafts: boolean;
  /** It may check out a commit of its own choice, and not GitHub's merge. */
  choosesCommit: boolean;
  /** Each step's `run` or `uses`, and then those of the workflows that it calls. */
  steps: string[];
  /** What it `uses` of this repository: the files of workflows, and the folders of actions. */
  uses: string[];
}

export const COPIED_ACTION = ".github/actions/verify-cycles";

export const isGatesWorkflow = (file: string): boolean => file.startsWith(".github/workflows/verify-cycles");

export const patternOf = (name: string): Pattern => name.toLowerCase().split("*");

export function fits([first = "", ...rest]: Pattern, name: string): boolean {
  const text = name.toLowerCase();
  const last = rest.pop();
  if (last === undefined) return text === first;
  let end = text.startsWith(first) ? first.length : Number.POSITIVE_INFINITY;
  for (const part of rest)
    end = text.includes(part, end) ? text.indexOf(part, end) + part.length : Number.POSITIVE_INFINITY;
  return text.endsWith(last) && end <= text.length - last.length;
}

/** How much of the name the job spells out: more than its length if all of it, and -1 if the name is not the job's. */
const claimTo = (name: string, { names }: CiJob): number =>
  Math.max(-1, ...names.filter((one) => fits(one, name)).map((one) => one.join("").length + Number(one.length === 1)));

/**
 * The jobs that may have made a check. Legs can share no name, so within a workflow's `file` a check that no other job
 * spells out better goes to the job whose name could be anything. One that no job spells out `mayBeNew`: a leg that
 * the change adds to a matrix.
 */
export function makersOf(name: string, file: string | undefined, all: CiJob[], mayBeNew = false): CiJob[] {
  const jobs = all.filter((job) => job.file === (file ?? job.file) && claimTo(name, job) >= (file ? 0 : 1));
  if (mayBeNew && !jobs.some((job) => claimTo(name, job) > 0))
    return all.filter((job) => jobs.includes(job) || (job.file === file && job.anyLeg.some((one) => fits(one, name))));
  return jobs.filter(
    (job) => !jobs.some((other) => other.file === job.file && claimTo(name, other) > claimTo(name, job)),
  );
}

/** The `Check:` names the job itself, and so all its legs and called jobs. */
export function namesJob(check: string, { aliases }: CiJob): boolean {
  const name = check.replace(/(\.ya?ml)\s*[/:#]\s*/i, "$1 / ");
  // A star stands for part of a check's name, which has no workflow in it, unless a file's name comes first.
  const isQualified = /\.ya?ml \/ /i.test(name);
  return name.includes("*") && !isQualified ? false : aliases.some((alias) => fits(patternOf(name), alias));
}

/** The jobs that a `Check:` names, or some of whose checks it names. */
export function jobsBehind(check: string, all: CiJob[]): CiJob[] {
  const makers = makersOf(check, undefined, all);
  const mayFit = (name: Pattern) => name.join("") !== "" && fits(patternOf(check), name.join("*"));
  return all.filter((job) => namesJob(check, job) || makers.includes(job) || job.names.some(mayFit));
}

/** A workflow asks about one cycle for each job. So a cycle is not left out if a `wanted` one shares its job. */
export const sharesJob = (
  { checks, jobs }: { checks: string[]; jobs: CiJob[] },
  wanted: { jobs: CiJob[] }[],
): boolean =>
  jobs.some((job) => checks.some((check) => namesJob(check, job)) && wanted.some((other) => other.jobs.includes(job)));
