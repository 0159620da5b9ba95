import { type Document, isMap, isScalar, isSeq, visit } from "yaml";
import type * as z from "zod/mini";
import type { Problem } from "../../base/problem.ts";
import { suggest } from "../../base/suggest.ts";
import { readYaml, type Yaml } from "../../base/yaml.ts";
import { APPROVER, isOwnersWord } from "../cycles/values.ts";
import { CONFIG_FILE, type Config, DEFAULTS, type LoadedConfig } from "./config.ts";
import { configSchema, jsonSchema } from "./schema.ts";

type Fault = Omit<Problem, "file">;

const MAX_LENGTH = 64 * 1024;
const MAX_PROBLEMS = 20;

/** Every key that the file may have. Only a slip or an empty key needs them. */
const knownSettings = () => settingsIn(jsonSchema(), "");

export function parseConfig(text: string): LoadedConfig {
  if (text.length > MAX_LENGTH) {
    return broken([{ line: 1, message: "The file is larger than 64 KiB, which is the limit. Shorten it." }]);
  }
  // Text copied from a web page brings no-break spaces along.
  const yaml = readYaml(text.replaceAll("\u00a0", " "), "core");
  // One slip makes YAML misread all that follows, so only the first error helps.
  if (yaml.errors.length > 0) return broken(yaml.errors.slice(0, 1), yaml.document);

  // A key whose lines are all commented out is not set.
  visit(yaml.document, {
    Pair(_, { key, value }) {
      const empty = isScalar(value) && value.source === "" && value.value === null;
      return empty && knownSettings().some((known) => known.key === String(key)) ? visit.REMOVE : undefined;
    },
  });
  const written = (yaml.document.toJS() ?? {}) as { approval?: { approvers?: unknown } };
  const result = configSchema.safeParse(written, { error: requirement });
  if (result.success)
    return { config: { ...result.data, ...ownersIn(written.approval?.approvers) }, problems: [], warnings: [] };
  const faults = result.error.issues.flatMap((issue) => explain(issue, yaml));
  return broken(faults, yaml.document);
}

const ownersIn = (approvers: unknown): Pick<Config, "codeowners"> =>
  [approvers].flat().some((name) => typeof name === "string" && isOwnersWord(name)) ? { codeowners: true } : {};

/** The repair is judged by this, so whatever asks for more than the defaults is kept. */
export function broken(faults: Fault[], document?: Document): LoadedConfig {
  const listAt = (...path: string[]) => {
    const listed = document?.getIn(path, true);
    return (isSeq(listed) ? listed.items : [listed]).flatMap((item) => (isScalar(item) && item.source) || []);
  };
  const says = (value: string, ...path: string[]) => listAt(...path)[0]?.toLowerCase() === value;
  const config: Config = {
    ...DEFAULTS,
    check: says("required", "check") ? "required" : DEFAULTS.check,
    branches: listAt("branches"),
    forks: says("never", "forks") ? "never" : DEFAULTS.forks,
    protect: listAt("protect"),
    approval: {
      ...DEFAULTS.approval,
      reviewers: Math.max(1, Number.parseInt(listAt("approval", "reviewers")[0] ?? "", 10) || 1),
      approvers: listAt("approval", "approvers").flatMap((name) => (APPROVER.test(name) ? name.replace(/^@/, "") : [])),
      "require-sha": says("true", "approval", "require-sha"),
      "require-ticks": says("true", "approval", "require-ticks"),
    },
    ...ownersIn(listAt("approval", "approvers")),
    // The part that cannot be read may forbid the model.
    model: { send: "nothing" },
  };
  const problems = faults.sort((a, b) => a.line - b.line).map((fault) => ({ file: CONFIG_FILE, ...fault }));
  return { config, problems: problems.slice(0, MAX_PROBLEMS), warnings: [] };
}

const KINDS: Record<string, string> = {
  boolean: "must be true or false, without quotes",
  string: "must be text. Put it in quotes",
  array: "must be a list, such as [one, two]",
  object: 'must hold settings, each written as "name: value"',
};

/** For the keys whose schema has no wording of its own. */
function requirement(issue: z.core.$ZodRawIssue): string {
  if (issue.code === "invalid_type") return KINDS[issue.expected] ?? "must be a whole number, without quotes";
  if (issue.code === "invalid_value") return `must be one of: ${issue.values.join(", ")}`;
  if (issue.code !== "too_small") return "cannot have this value. See docs/config.md";
  return issue.origin === "string" ? "is empty. Fill it in" : `must be ${issue.minimum} or more`;
}

function explain(issue: z.core.$ZodIssue, yaml: Yaml): Fault[] {
  const section = issue.path.filter((step) => typeof step === "string").join(".");
  if (issue.code === "unrecognized_keys") {
    return issue.keys.slice(0, MAX_PROBLEMS).map((key) => ({
      line: lineAt([...issue.path, key], yaml),
      message: `"${section ? `${section}.` : ""}${key}" is not a setting. ${remedyForKey(key, section)}`,
    }));
  }
  const value = yaml.document.getIn(issue.path, true);
  const subject = section ? `"${section}"` : "The file";
  const found = isScalar(value) && value.source ? ` is "${value.source.slice(0, 60)}", but` : "";
  const message = `${typeof issue.path.at(-1) === "number" ? `An item of ${subject}` : subject}${found} ${issue.message}`;
  return [{ line: lineAt(issue.path, yaml), message: message.endsWith(".") ? message : `${message}.` }];
}

/** The line of the key, or of the list item, at the end of a path. */
function lineAt(path: PropertyKey[], { document, lineOf }: Yaml): number {
  const parent = document.getIn(path.slice(0, -1), true);
  if (!isMap(parent)) return lineOf(document.getIn(path, true));
  return lineOf(parent.items.find(({ key }) => String(key) === path.at(-1))?.key);
}

function remedyForKey(key: string, section: string): string {
  if (/api.?key|token|secret|base.?url/i.test(key) || (section === "model" && /^(name|model|timeout)$/.test(key))) {
    return "Model settings come from the environment or the Action's inputs, never from this file. Remove it.";
  }
  const known = knownSettings();
  const beside = known.filter((setting) => setting.section === section).map((setting) => setting.key);
  const near = suggest(key, beside);
  const elsewhere = known.find((setting) => setting.key === key || `${setting.section}.${setting.key}` === key);
  if (elsewhere) {
    const place = elsewhere.section ? `indented under "${elsewhere.section}:"` : "at the top level, not indented";
    return `Did you mean "${elsewhere.key}", ${place}?`;
  }
  return near ? `Did you mean "${near}"?` : `Remove it, or use one of: ${beside.join(", ")}.`;
}

function settingsIn(schema: z.core.JSONSchema._JSONSchema, section: string): { section: string; key: string }[] {
  if (typeof schema === "boolean") return [];
  return Object.entries(schema.properties ?? {}).flatMap(([key, inner]) => [
    { section, key },
    ...settingsIn(inner, section ? `${section}.${key}` : key),
  ]);
}
