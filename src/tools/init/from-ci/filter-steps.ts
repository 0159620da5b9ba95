// Job outputs that come from a step which filters paths.

import { parse } from "yaml";
import { attempt } from "../../../base/attempt.ts";
import { negated } from "../../../rules/ci/trigger-filters.ts";
import { asPaths, PICOMATCH } from "./path-filters.ts";
import { either, type Reach, unknown } from "./reach.ts";
import { at, entriesOf, type Job, textAt, textsOf } from "./workflow.ts";

export interface Repository {
  /** Every tracked file. */
  files: string[];
  /** Empty if the file is missing. */
  text: (file: string) => string;
  defaultBranch: string;
  /** As owner/name. Null if no remote says so. */
  name: string | null;
}

const DORNY = /^dorny\/paths-filter@/i;
const CHANGED_FILES = /^(?:tj-actions|step-security)\/changed-files@/i;

export const filtersPaths = (step: unknown): boolean =>
  [DORNY, CHANGED_FILES].some((action) => action.test(textAt(step, "uses")));

const hasOnly = (inputs: unknown, known: RegExp) =>
  entriesOf(inputs).every(([name, value]) => known.test(name) && (name === "token" || !String(value).includes("${{")));

function fromDorny(inputs: unknown, output: string, { files, text }: Repository): Reach | null {
  if (!hasOnly(inputs, /^(?:filters|token|base|list-files|initial-fetch-depth|predicate-quantifier)$/)) return null;
  const given = textAt(inputs, "filters");
  const yaml = /[\n:]/.test(given) ? given : text(given);
  const filters: unknown = attempt(() => parse(yaml, { schema: "failsafe", logLevel: "error" }));
  const rules = [at(filters, output)].flat(9);
  const patterns = textsOf(rules);
  // A rule such as `added: src/**` is about the kind of change.
  if (patterns.length === 0 || patterns.length < rules.length || patterns.some((one) => one.startsWith("!(")))
    return null;
  const included = patterns.filter((one) => !one.startsWith("!"));
  const excluded = patterns.filter((one) => one.startsWith("!"));
  const quantifier = textAt(inputs, "predicate-quantifier") || "some";
  if (quantifier === "every")
    return included.length > 1 ? null : asPaths([included[0] ?? "**", ...excluded], PICOMATCH, files);
  if (quantifier !== "some") return asPaths([...included, ...excluded], PICOMATCH, files);
  // Each pattern stands alone, so `!docs/**` is every file outside docs.
  const lists = [...excluded.slice(0, 1).map((one) => ["**", one]), included].filter((list) => list.length > 0);
  return lists.map((list) => asPaths(list, PICOMATCH, files)).reduce(either);
}

function fromChangedFiles(inputs: unknown, output: string, { files }: Repository): Reach | null {
  if (output === "any_changed")
    return unknown('Its filter asks for "any_changed", which misses a deleted file. Ask for "any_modified".');
  if (output !== "any_modified" || !hasOnly(inputs, /^(?:files|files_ignore|token)$/)) return null;
  const lines = (name: string) => textsOf(textAt(inputs, name).split(/\s*\n\s*/)).filter((one) => !one.startsWith("#"));
  const included = lines("files").filter((one) => !one.startsWith("!"));
  const ignored = [
    ...lines("files")
      .filter((one) => one.startsWith("!"))
      .map(negated),
    ...lines("files_ignore"),
  ];
  const orFolder = (one: string) => (files.some((file) => file.startsWith(`${one}/`)) ? `${one}/**` : one);
  const excluded = ignored.map((one) => `!${orFolder(one.replace(/^!|\/$/g, ""))}`);
  return asPaths([...(included.length > 0 ? included : ["**"]), ...excluded], PICOMATCH, files);
}

/** When a job's output is "true". Null if it is no path filter that we can read. */
export function outputFilter(job: Job, output: string, repository: Repository): Reach | null {
  const [, id, name = ""] =
    /^\$\{\{\s*steps\.([\w-]+)\.outputs\.([\w-]+)(?:\s*==\s*'true')?\s*\}\}$/.exec(
      textAt(job.data, "outputs", output),
    ) ?? [];
  const step = job.steps.find((one) => textAt(one, "id") === id && at(one, "if") === undefined);
  if (!filtersPaths(step)) return null;
  return (DORNY.test(textAt(step, "uses")) ? fromDorny : fromChangedFiles)(at(step, "with"), name, repository);
}
