import { parse } from "yaml";
import { attempt } from "../../base/attempt.ts";
import { readTextFile, type Tree } from "../../change/tree.ts";
import { checkNamesOf, fieldOf } from "./check-names.ts";
import { countLegs } from "./count-legs.ts";
import { type CiJob, isGatesWorkflow } from "./job.ts";
import { negated } from "./trigger-filters.ts";

const FOLDER = ".github/workflows";
/** A pull request's own workflows are read too. Past these limits a `Check:` is only a check's name. */
const MOST_FILES = 300;
const MOST_BYTES = 256 * 1024;
const MOST_JOBS = 500;
const MOST_CALLED = 50;

const entriesOf = (value: unknown): [string, unknown][] => (value instanceof Object ? Object.entries(value) : []);
const textOf = (value: unknown): string => (typeof value === "string" ? value : "");
const listOf = (value: unknown): unknown[] => [value ?? []].flat();

function triggersOf(on: unknown): Pick<CiJob, "events" | "branches" | "anyPath" | "filtered"> {
  const events = on instanceof Object && !Array.isArray(on) ? Object.keys(on) : listOf(on).map(textOf);
  const filter = (key: string) => listOf(fieldOf(fieldOf(on, "pull_request"), key)).map(textOf);
  const hasPaths = (event: string) => entriesOf(fieldOf(on, event)).some(([key]) => key.startsWith("paths"));
  const [types, only] = [filter("types"), filter("branches")];
  const isEveryPush =
    events.includes("pull_request") && ["opened", "synchronize"].every((type) => !types[0] || types.includes(type));
  const branches = only[0] ? only : ["**", ...filter("branches-ignore").map(negated)];
  const anyPath = !hasPaths("pull_request");
  const filtered = !(isEveryPush && anyPath) && events.some(hasPaths);
  return { events, branches: isEveryPush ? branches : [], anyPath, filtered };
}

/** A file that GitHub could not run has none. */
export function jobsIn(file: string, text: string): CiJob[] {
  // Every value is text, as `on` and a version such as 3.10 must be.
  const workflow: unknown = attempt(() => parse(text, { schema: "failsafe", logLevel: "error" }));
  const jobs = new Map(entriesOf(fieldOf(workflow, "jobs")).slice(0, MOST_JOBS));
  const triggers = triggersOf(fieldOf(workflow, "on"));
  const workflowNames = [file, file.slice(FOLDER.length + 1), textOf(fieldOf(workflow, "name"))].filter(Boolean);

  return [...jobs].map(([id, job]) => {
    const chain = new Set([id]);
    for (const one of chain) for (const needed of listOf(fieldOf(jobs.get(one), "needs"))) chain.add(textOf(needed));
    const conditions = [...chain].map((one) => textOf(fieldOf(jobs.get(one), "if"))).join(" ");
    const name = textOf(fieldOf(job, "name")) || id;
    const calls = fieldOf(job, "uses") !== undefined;
    const steps = calls ? [job] : listOf(fieldOf(job, "steps"));
    const aliases = [id, name].flatMap((own) => [own, ...workflowNames.map((prefix) => `${prefix} / ${own}`)]);
    return {
      file,
      id,
      aliases: [...new Set(aliases.map((alias) => alias.toLowerCase()))],
      ...checkNamesOf(name, fieldOf(fieldOf(job, "strategy"), "matrix"), calls),
      calls,
      legs: countLegs(fieldOf(fieldOf(job, "strategy"), "matrix")),
      needs: [...chain].slice(1),
      selects: steps.some((step) => fieldOf(fieldOf(step, "with"), "mode") === "select"),
      ...triggers,
      filtered: triggers.filtered || /\.outputs\.(?!skipped\b)/.test(conditions),
      skipsDrafts: /\.draft\b/.test(conditions),
      choosesCommit: steps.some((step) => fieldOf(fieldOf(step, "with"), "ref") !== undefined),
      steps: steps.map((step) => textOf(fieldOf(step, "run") ?? fieldOf(step, "uses"))).filter(Boolean),
      uses: steps.flatMap((step) => /^\.\/(.+?)\/?$/.exec(textOf(fieldOf(step, "uses")))?.[1] ?? []),
    };
  });
}

/** A job does all that the workflows do which it calls. What one of another repository checks out is not known. */
function withCalled(job: CiJob, byFile: Map<string, CiJob[]>): CiJob {
  if (!job.calls) return job;
  const uses = new Set(job.uses);
  for (const file of uses) for (const inner of byFile.get(file) ?? []) for (const used of inner.uses) uses.add(used);
  const all = [job, ...[...uses].flatMap((file) => byFile.get(file) ?? []).slice(0, MOST_CALLED)];
  const isUnread = (one: CiJob) => one.calls && !byFile.has(one.uses[0] ?? "");
  return {
    ...job,
    uses: [...uses],
    steps: all.flatMap(({ steps }) => steps),
    choosesCommit: all.length > MOST_CALLED || all.some((one) => one.choosesCommit || isUnread(one)),
  };
}

/** The jobs of the team's workflows. The gate's own are none of them. */
export async function loadJobs(tree: Tree): Promise<CiJob[]> {
  const files = (await tree.list(FOLDER))
    .filter(({ name, kind, size }) => kind === "file" && size <= MOST_BYTES && /\.ya?ml$/.test(name))
    .map(({ name }) => `${FOLDER}/${name}`)
    .filter((file) => !isGatesWorkflow(file))
    .sort()
    .slice(0, MOST_FILES);
  const read = async (file: string) => [file, jobsIn(file, await readTextFile(tree, file))] as const;
  const byFile = new Map(await Promise.all(files.map(read)));
  return [...byFile.values()].flat().map((job) => withCalled(job, byFile));
}
