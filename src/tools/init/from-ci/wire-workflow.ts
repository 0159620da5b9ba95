// Puts the select job and the new conditions into a workflow's text, and proves that nothing else changed.

import { isDeepStrictEqual } from "node:util";
import { isMap, isScalar, type Node, parse } from "yaml";
import { readYaml } from "../../../base/yaml.ts";
import {
  addItems,
  applyEdits,
  type Edit,
  endOf,
  entryOf,
  indentOf,
  linesAfter,
  replace,
  scalarText,
  startOf,
} from "../edit-yaml.ts";
import { parseCondition } from "./condition.ts";
import type { Rewrite } from "./plan-wiring.ts";
import { at, textAt, textsOf, type Workflow, wordsOf } from "./workflow.ts";

export interface Wiring {
  id: string;
  /** The select job's lines. */
  lines: string[];
  rewrites: Rewrite[];
}

const WIDEST = 110;
const COMMENT = "# Asks Verify Cycles which jobs this change does not need. If it fails, every job runs.";

const listText = (ids: string[]) => (ids.length > 1 ? `[${ids.join(", ")}]` : ids.join());
const oneLine = ({ tests }: Rewrite) => `\${{ ${tests.join(" && ")} }}`;
const folded = ({ tests }: Rewrite, indent: string) =>
  tests
    .flatMap((test, n) => `${n > 0 ? "&& " : ""}${test}`.split(/ (?=\|\| !contains\(fromJSON)/))
    .map((line) => indent + line);

const ifLines = (rewrite: Rewrite, step: string) =>
  oneLine(rewrite).length > WIDEST ? ["if: >-", ...folded(rewrite, step)] : [`if: ${scalarText(oneLine(rewrite))}`];

function editIf(source: string, old: Node | null, rewrite: Rewrite, inside: string): Edit[] {
  if (isScalar(old) && old.type?.startsWith("BLOCK")) {
    const { from } = linesAfter(source, old, []);
    const header = startOf(old) + source.slice(startOf(old)).search(/\r?\n/);
    return [{ from: header, to: from, text: `\n${folded(rewrite, inside).join("\n")}` }];
  }
  if (oneLine(rewrite).length <= WIDEST) return [replace(old, scalarText(oneLine(rewrite), old))];
  return [replace(old, ">-"), linesAfter(source, old, folded(rewrite, inside))];
}

function editJob(source: string, jobs: unknown, rewrite: Rewrite, step: string): Edit[] {
  const { job, needs } = rewrite;
  const { key, value: map } = entryOf(jobs, job.id) ?? {};
  if (!isMap(map) || map.flow) return [];
  const indent = indentOf(source, map.items[0]?.key);
  const [name, oldNeeds, oldIf] = ["name", "needs", "if"].map((field) => entryOf(map, field));
  const add = (after: unknown, lines: string[]) =>
    linesAfter(
      source,
      after,
      lines.map((line) => indent + line),
    );
  const top = name?.value ?? key;
  const needsEdits = (after: unknown) => {
    if (needs.length === 0) return [];
    return oldNeeds
      ? [addItems(source, oldNeeds.value, job.needs, needs)]
      : [add(after, [`needs: ${listText(needs)}`])];
  };
  return oldIf
    ? [...editIf(source, oldIf.value, rewrite, indent + step), ...needsEdits(oldIf.value)]
    : [...needsEdits(top), add(oldNeeds?.value ?? top, ifLines(rewrite, step))];
}

/** The data of a workflow, in which it does not matter how a `needs` or an `if` is spelled. */
function meaningOf(workflow: unknown, added: Record<string, unknown> = {}, rewrites: Rewrite[] = []) {
  const jobs = Object.entries({ ...added, ...(at(workflow, "jobs") as object) }).map(([id, job]) => {
    const rewrite = rewrites.find((one) => one.job.id === id);
    const needs = [...textsOf(at(job, "needs")), ...(rewrite?.needs ?? [])].map((one) => one.toLowerCase());
    const condition = (rewrite ? oneLine(rewrite) : textAt(job, "if")).replace(/^\$\{\{(.*)\}\}$/s, "$1");
    return [id, { ...(job as object), needs, if: condition.replace(/\s+/g, " ").trim() }];
  });
  return { ...(workflow as object), jobs };
}

function whyUnsafe({ on, source }: Workflow, { rewrites }: Wiring): string | undefined {
  if (/\r(?!\n)/.test(source ?? "")) return "Its lines end in a carriage return alone.";
  if (on.has("workflow_call")) return "Other workflows can call it, and their runs would lose jobs too.";
  const unread = rewrites.find(({ job }) => !parseCondition(job.condition));
  if (unread) return `The "if" of ${unread.job.id} is not one expression.`;
  const counts = rewrites.find(({ job, needs }) => needs.length > 0 && /needs\.\*|\(\s*needs\s*\)/.test(wordsOf(job)));
  return counts && `${counts.job.id} reads all its "needs" at once, and would get one more.`;
}

export function wireWorkflow(workflow: Workflow, wiring: Wiring): { text: string } | { reason: string } {
  const { source } = workflow;
  const unsafe = whyUnsafe(workflow, wiring);
  if (unsafe || source === null) return { reason: unsafe ?? "It is not UTF-8." };
  const before = readYaml(source, "failsafe");
  const { key, value: jobs } = entryOf(before.document.contents, "jobs") ?? {};
  const first = isMap<Node, Node>(jobs) ? jobs.items[0] : undefined;
  const indent = indentOf(source, first?.key);
  const step = indent.slice(indentOf(source, key).length) || "  ";
  const isSpaced = /\n\s*\n/.test(source.slice(endOf(key)));
  const lines = [COMMENT, `${wiring.id}:`, ...wiring.lines.map((line) => step + line)].map((line) => indent + line);
  const blankFollows = /^:.*\r?\n\s*\n/.test(source.slice(endOf(key)));
  const text = applyEdits(source, [
    linesAfter(source, key, blankFollows ? ["", ...lines] : isSpaced ? [...lines, ""] : lines),
    ...wiring.rewrites.flatMap((rewrite) => editJob(source, jobs, rewrite, step)),
  ]);

  const after = readYaml(text, "failsafe");
  const added = { [wiring.id]: parse(wiring.lines.join("\n"), { schema: "failsafe" }) };
  const isRight =
    before.errors.length + after.errors.length === 0 &&
    isDeepStrictEqual(meaningOf(after.document.toJS()), meaningOf(before.document.toJS(), added, wiring.rewrites));
  return isRight
    ? { text }
    : { reason: "Its layout, such as an anchor or a job in braces, cannot be edited line by line." };
}

/** What a person would put under `jobs:`. Each `needs` and `if` replaces the job's own. */
export function linesByHand({ id, lines, rewrites }: Wiring): string[] {
  const job = (name: string, fields: string[]) => [`${name}:`, ...fields.map((line) => `  ${line}`)];
  return [
    ...job(id, lines),
    ...rewrites.flatMap((one) =>
      job(one.job.id, [`needs: ${listText([...one.job.needs, ...one.needs])}`, ...ifLines(one, "  ")]),
    ),
  ];
}
