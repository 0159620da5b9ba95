import { parse } from "yaml";
import { attempt } from "../../base/attempt.ts";
import { readTextFile, type Tree } from "../../change/tree.ts";
import { checkNamesOf, fieldOf } from "./check-names.ts";
import { countLegs } from "./count-legs.ts";
import { type CiJob, isGatesWorkflow } from "./job.ts";

const FOLDER = ".github/workflows";
/** A pull request's own workflows are read too. Past these limits a `Check:` is only a check's name. */
const MOST_FILES = 300;
const MOST_BYTES = 256 * 1024;
const MOST_JOBS = 500;

const entriesOf = (value: unknown): [string, unknown][] => (value instanceof Object ? Object.entries(value) : []);
const textOf = (value: unknown): string => (typeof value === "string" ? value : "");
const listOf = (value: unknown): unknown[] => [value ?? []].flat();

function triggersOf(on: unknown): Pick<CiJob, "events" | "always" | "filtered"> {
  const events = on instanceof Object && !Array.isArray(on) ? Object.keys(on) : listOf(on).map(textOf);
  const filters = entriesOf(fieldOf(on, "pull_request"));
  const isEveryPush = ([key, types]: [string, unknown]) =>
    key === "types" && ["opened", "synchronize"].every((type) => listOf(types).includes(type));
  const always = events.includes("pull_request") && filters.every(isEveryPush);
  const hasPaths = (event: string) => entriesOf(fieldOf(on, event)).some(([key]) => key.startsWith("paths"));
  return { events, always, filtered: !always && events.some(hasPaths) };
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
    };
  });
}

/** The jobs of the team's workflows. The gate's own are none of them. */
export async function loadJobs(tree: Tree): Promise<CiJob[]> {
  const files = (await tree.list(FOLDER))
    .filter(({ name, kind, size }) => kind === "file" && size <= MOST_BYTES && /\.ya?ml$/.test(name))
    .map(({ name }) => `${FOLDER}/${name}`)
    .filter((file) => !isGatesWorkflow(file))
    .sort()
    .slice(0, MOST_FILES);
  return (await Promise.all(files.map(async (file) => jobsIn(file, await readTextFile(tree, file))))).flat();
}
