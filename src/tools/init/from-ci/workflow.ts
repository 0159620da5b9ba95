// A team's workflows as plain data, beside the text that they were read from.

import { isUtf8 } from "node:buffer";
import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "../../../base/decode.ts";
import { messageOf } from "../../../base/problem.ts";
import { readYaml } from "../../../base/yaml.ts";
import { diskTree } from "../../../change/local-trees.ts";
import { fieldOf } from "../../../rules/ci/check-names.ts";
import { isGatesWorkflow } from "../../../rules/ci/job.ts";

const FOLDER = ".github/workflows";

export interface Job {
  id: string;
  name: string;
  needs: string[];
  /** Its `if`, without the `${{ }}` around it. Empty if it has none. */
  condition: string;
  steps: unknown[];
  data: unknown;
}

export interface Workflow {
  file: string;
  name: string;
  /** With its own line ends and byte-order mark. Null if it is not UTF-8, and so could not be written back. */
  source: string | null;
  /** Each event, with its filters. */
  on: Map<string, unknown>;
  jobs: Job[];
}

export const entriesOf = (value: unknown): [string, unknown][] =>
  value instanceof Object ? Object.entries(value) : [];
export const textOf = (value: unknown): string => (typeof value === "string" ? value : "");
export const textsOf = (value: unknown): string[] => [value].flat(9).map(textOf).filter(Boolean);
export const at = (value: unknown, ...keys: string[]): unknown => keys.reduce(fieldOf, value);
export const textAt = (value: unknown, ...keys: string[]): string => textOf(at(value, ...keys));

/** All that a job says, to search in. */
export const wordsOf = (job: Job): string => JSON.stringify(job.data);

/** The jobs that a job waits for, also through others. */
export function above(job: Job, { jobs }: Workflow): Job[] {
  const found = new Set([job]);
  for (const one of found) for (const other of jobs) if (one.needs.includes(other.id)) found.add(other);
  return [...found].slice(1);
}

export const below = (job: Job, workflow: Workflow): Job[] =>
  workflow.jobs.filter((other) => above(other, workflow).includes(job));

function jobOf([id, data]: [string, unknown], ids: string[]): Job {
  // GitHub takes a job's id in any case.
  const spelled = (needed: string) => ids.find((one) => one.toLowerCase() === needed.toLowerCase()) ?? needed;
  return {
    id,
    name: textAt(data, "name").trim() || id,
    needs: textsOf(at(data, "needs")).map(spelled),
    condition: textAt(data, "if")
      .replace(/^\$\{\{(.*)\}\}$/s, "$1")
      .replace(/\s*\n\s*/g, " ")
      .trim(),
    steps: [at(data, "steps") ?? []].flat(),
    data,
  };
}

function readWorkflow(root: string, file: string): Workflow {
  if (lstatSync(join(root, file)).isSymbolicLink()) throw new Error("It is a link, which GitHub does not follow.");
  const bytes = readFileSync(join(root, file));
  const { document, errors } = readYaml(decodeText(bytes), "failsafe");
  if (errors[0]) throw new Error(`Line ${errors[0].line}: ${errors[0].message}`);
  const data: unknown = document.toJS();
  const on = at(data, "on");
  const events = textsOf(on).map((event): [string, unknown] => [event, ""]);
  const jobs = entriesOf(at(data, "jobs"));
  if (data !== null && (on === undefined || jobs.length === 0)) throw new Error('It lacks "on:" or "jobs:".');
  const ids = jobs.map(([id]) => id);
  return {
    file,
    // A workflow without a name goes by its path.
    name: textAt(data, "name") || file,
    source: isUtf8(bytes) ? bytes.toString() : null,
    on: new Map(events.length > 0 ? events : entriesOf(on)),
    jobs: jobs.map((job) => jobOf(job, ids)),
  };
}

export async function readWorkflows(root: string) {
  const files = (await diskTree(root).list(FOLDER))
    .map(({ name }) => `${FOLDER}/${name}`)
    .filter((file) => /\.ya?ml$/.test(file) && !isGatesWorkflow(file))
    .sort();
  const workflows: Workflow[] = [];
  const unreadable: string[] = [];
  for (const file of files) {
    try {
      workflows.push(readWorkflow(root, file));
    } catch (error) {
      unreadable.push(`${file} cannot be read, so its jobs are left out. ${messageOf(error)}`);
    }
  }
  return { workflows, unreadable };
}
