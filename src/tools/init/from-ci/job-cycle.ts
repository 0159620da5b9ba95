// The cycle file for a job.

import { posix } from "node:path";
import { clip } from "../../../base/text.ts";
import type { Tree } from "../../../change/tree.ts";
import type { Cycle } from "../../../rules/cycles/cycle.ts";
import { parseCycle } from "../../../rules/cycles/parse-cycle.ts";
import { cycleText, fenced } from "../cycle-text.ts";
import { calledBy } from "./check-lines.ts";
import { pullEventOf } from "./job-reach.ts";
import type { Finding, Wanted } from "./survey.ts";
import { type Job, textAt, type Workflow } from "./workflow.ts";

/** The model reads the whole cycle for each change, so a long script is cut. */
const LINES_OF_A_STEP = 4;
const MOST_LINES = 24;
const PLUMBING = /^actions\/|\/setup\b|[/-]setup@|toolchain@|cache@/;

const slug = (text: string) =>
  text
    .toLowerCase()
    .replace(/[^a-z\d]+/g, "-")
    .replace(/^-|-$/g, "");
const stemOf = ({ file }: Workflow) => slug(posix.parse(file).name);

/** The first of a job's possible ids that is its alone. A workflow of one job usually has the better name. */
export function idFor({ job, workflow }: Finding, all: Finding[], taken: Set<string>): string {
  const shortest = (one: Finding) =>
    all.filter((other) => other.workflow === one.workflow).length === 1 &&
    !/^(?:ci|main|prs?|pull-requests?|)$/.test(stemOf(one.workflow))
      ? stemOf(one.workflow)
      : slug(one.job.id);
  const [own = ""] = all.filter((one) => one.job === job).map(shortest);
  if (own && !taken.has(own) && all.filter((one) => shortest(one) === own).length === 1) return own;
  const long = slug(`${stemOf(workflow)} ${job.id}`) || "job";
  let id = long;
  for (let number = 2; taken.has(id); number++) id = `${long}-${number}`;
  return id;
}

function titleOf({ id, name }: Job): string {
  const fixed = name
    .replace(/\([^()]*\$\{\{.*\}\}[^()]*\)|\$\{\{.*?\}\}/gs, "")
    .replace(/\s+/g, " ")
    .replace(/^[\s,:/-]+|[\s,:/-]+$/g, "");
  const title = name !== id && /\p{L}{2}/u.test(fixed) ? fixed : id.replace(/[-_]+/g, " ");
  return title.charAt(0).toUpperCase() + title.slice(1);
}

function commandsOf(job: Job, all: Workflow[]): string[] {
  const lines = (calledBy(job, all)?.jobs ?? [job])
    .flatMap(({ steps }) => steps)
    .flatMap((step) => {
      const action = textAt(step, "uses");
      if (action) return PLUMBING.test(action) ? [] : `# uses ${action.replace(/@.*/, "")}`;
      const script = textAt(step, "run")
        .split("\n")
        .filter((line) => !/^\s*(?:#|$)/.test(line));
      if (script.length <= LINES_OF_A_STEP) return script;
      return textAt(step, "name") ? `# ${textAt(step, "name").trim()}` : [...script.slice(0, LINES_OF_A_STEP), "# …"];
    });
  return (lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES), "# …"] : lines).map((line) => clip(line, 160));
}

/** "Analyze" says little without its workflow, and so does a title that another job has too. */
function titleAmong({ job, workflow }: Finding, all: Workflow[]): string {
  const title = titleOf(job);
  const isShared = all
    .filter(pullEventOf)
    .some(({ jobs }) => jobs.some((other) => other !== job && titleOf(other) === title));
  const isBare = workflow.jobs.length === 1 && !title.includes(" ");
  if (!isShared && !isBare) return title;
  const name = workflow.name === workflow.file ? posix.basename(workflow.file) : workflow.name;
  return slug(name).includes(slug(title)) ? name : `${title} (${name})`;
}

function textFor(finding: Finding, { checks, paths, always, required }: Wanted, all: Workflow[]): string {
  const { job, workflow } = finding;
  const commands = commandsOf(job, all);
  const when = always ? "always" : "Anything changes that this job builds, tests or reads";
  const context = [
    paths.length > 0 && "The paths repeat the job's own filter, so change the two together.",
    !required && "The job has `continue-on-error`, so it does not block a merge.",
    commands.length > 0 && `In \`${workflow.file}\`, the job does this:\n\n${fenced(commands.join("\n"))}`,
  ];
  return cycleText({
    title: titleAmong(finding, all),
    check: checks,
    ...(paths.length > 0 ? { paths: paths.map((glob) => `\`${glob}\``).join(", ") } : { when }),
    required: required ? undefined : "no",
    context: context.filter(Boolean).join(" "),
  });
}

/** It is read back, since a label in doubt would select the cycle for every change. */
export async function cycleFor(finding: Finding, wanted: Wanted, file: string, all: Workflow[], tree: Tree) {
  const text = textFor(finding, wanted, all);
  const { cycle, problems } = await parseCycle(posix.parse(file).name, file, text, { damaged: false, tree });
  const says = (one: Pick<Cycle, "checks" | "paths">) => JSON.stringify([one.checks, one.paths]);
  if (cycle && problems.length === 0 && says(cycle) === says(wanted)) return { cycle };
  return { reason: `Its name or its paths cannot be written in a cycle. ${problems[0]?.message ?? ""}`.trim() };
}
