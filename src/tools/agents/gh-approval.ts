import { parseArgs } from "node:util";
import { attempt } from "../../base/attempt.ts";
import { type Invocation, UNKNOWN } from "../../base/shell/invocation.ts";

const DECISION = /^[^\S\n]*\/(approve|verify[ \t]+(approve|waive|override|allow))(?![\w/-])/im;
const COMMENT = "a comment that approves, waives, overrides or allows";
const LABEL = /(^|,)\s*"?verify:approved"?\s*(,|$)/i;

/** gh's options that take a value. What a letter means depends on the subcommand. */
const COMMENT_OPTIONS = { body: "b", "body-file": "F", comment: "c", label: "l", "add-label": "", "remove-label": "" };
const REVIEW_OPTIONS = { body: "b", "body-file": "F" };
const API_OPTIONS = { method: "X", "raw-field": "f", field: "F", input: "", header: "H", jq: "q", template: "t" };

/** How this call of `gh` would open the gate in a person's name, or undefined. `source` is the whole command line. */
export function findApproval(gh: Invocation, source: string): string | undefined {
  const [, group, verb] = gh.words;
  if (group === "api") return findInRequest(gh, source);
  if (group !== "pr" && group !== "issue") return undefined;

  const options = readOptions(gh, verb === "review" ? REVIEW_OPTIONS : COMMENT_OPTIONS);
  if (verb === "review" && (options.has("approve") || options.has("a"))) return "an approving review";
  if (verb === "merge" && options.has("admin")) return "a merge past the required check";
  if (verb === "create" || verb === "edit") {
    return options.values("label", "add-label").some((label) => LABEL.test(label)) ? "the approval label" : undefined;
  }
  if (!["comment", "review", "close", "reopen"].includes(verb ?? "")) return undefined;
  const inFiles = options.values("body-file").map((path) => gh.readFile(path));
  return withGuesses([...options.values("body", "comment"), ...inFiles], source).some(decides) ? COMMENT : undefined;
}

function findInRequest(gh: Invocation, source: string): string | undefined {
  const options = readOptions(gh, API_OPTIONS);
  if (/^(GET|HEAD|DELETE)$/i.test(options.values("method").at(-1) ?? "")) return undefined;
  const valueOf = (field: string) => field.slice(field.indexOf("=") + 1);
  const fromFile = (value: string) => (value.startsWith("@") ? gh.readFile(value.slice(1)) : value);
  const sent = [
    ...options.values("raw-field").map(valueOf),
    ...options.values("field").map(valueOf).map(fromFile),
    ...options.values("input").map((path) => gh.readFile(path)),
  ];
  const texts = withGuesses(sent.flatMap(withQuotedStrings), source);
  const anyIs = (pattern: RegExp) => texts.some((text) => pattern.test(text));
  const endpoints = options.positionals.slice(1);
  const goesTo = (path: RegExp) => endpoints.some((endpoint) => path.test(endpoint) || endpoint.endsWith(UNKNOWN));
  const isGraphql = endpoints.some((endpoint) => /\bgraphql$/.test(endpoint));
  if (isGraphql && !anyIs(/\bmutation\b/)) return undefined;

  if ((isGraphql || goesTo(/\/(comments|reviews)\b/)) && texts.some(decides)) return COMMENT;
  if ((isGraphql || goesTo(/\/reviews\b/)) && anyIs(/^APPROVE$|\bevent\s*(:|:[^=)]*=)\s*APPROVE\b/)) {
    return "an approving review";
  }
  if (goesTo(/\/issues\//) && anyIs(LABEL)) return "the approval label";
  if (isGraphql && anyIs(/\blabelIds\b/)) return "a label given by id, which may be the approval label";
  if (goesTo(/\/(statuses|check-runs)\b/) && anyIs(/^verify-cycles( \(.*\))?$/)) return "a write to the check";
  return undefined;
}

const decides = (text: string): boolean => DECISION.test(text);

/** Where a line comes from a program that we cannot follow, such as jq, it may be any string of the command line. */
function withGuesses(texts: string[], source: string): string[] {
  const hidden = texts.some((text) => text.split("\n").some((line) => line.trimStart().startsWith(UNKNOWN)));
  return hidden ? [...texts, ...source.split(/\\n|\\?["'`]|\b(?:echo|printf) |<<< ?|--arg \w+ /)] : texts;
}

/** The text, and each string inside it if it is JSON or GraphQL, which quote alike. */
function withQuotedStrings(text: string): string[] {
  if (!/^\s*([[{#]|mutation\b)/.test(text)) return [text];
  const inner = [...text.matchAll(/"""(.*?)"""|"(?:[^"\\]|\\.)*"/gs)].flatMap(
    ([quoted, block]) => attempt(() => withQuotedStrings(block ?? String(JSON.parse(quoted)))) ?? quoted.slice(1, -1),
  );
  return [text, ...inner];
}

function readOptions(gh: Invocation, withValue: Record<string, string>) {
  const known = Object.entries(withValue).map(([name, short]) => [name, { type: "string", ...(short && { short }) }]);
  const options = Object.fromEntries(known) as Record<string, { type: "string" }>;
  const { tokens, positionals } = parseArgs({ args: gh.words.slice(1), options, strict: false, tokens: true });
  const given = tokens.filter((token) => token.kind === "option");
  return {
    positionals,
    has: (name: string) => given.some((option) => option.name === name && option.value !== "false"),
    // gh reads `-b=text` as `-b text`.
    values: (...names: string[]) =>
      given.filter(({ name }) => names.includes(name)).map(({ value }) => (value ?? "").replace(/^=/, "")),
  };
}
