import { data, Evaluator, Lexer, Parser } from "@actions/expressions";

const EMBEDDED = /\$\{\{((?:'[^']*'|[^'])*?)\}\}/g;
const STATUS_FUNCTION = /\b(always|success|failure|cancelled)\(/;

/** Evaluates with GitHub's own engine. `status` says what success(), failure() and cancelled() give. */
function evaluate(expression, contexts, status = {}) {
  const functions = Object.entries(status).map(([name, value]) => {
    return { name, minArgs: 0, maxArgs: 0, call: () => new data.BooleanData(value) };
  });
  const tree = new Parser(new Lexer(expression).lex().tokens, Object.keys(contexts), functions).parse();
  const values = JSON.parse(JSON.stringify(mentioned(contexts, expression)), data.reviver);
  const result = new Evaluator(tree, values, new Map(functions.map((each) => [each.name, each]))).evaluate();
  return JSON.parse(JSON.stringify(result, data.replacer));
}

/** Converting the contexts is slow, and the event most of all, so what an expression does not name is left out. */
function mentioned(contexts, expression) {
  const names = new Set(expression.toLowerCase().match(/[\w-]+/g));
  const kept = Object.fromEntries(Object.entries(contexts).filter(([name]) => names.has(name)));
  // These take an object whole, or by a name that is worked out.
  if (!kept.github || /\*|\[|tojson/i.test(expression)) return kept;
  const named = (object) => Object.fromEntries(Object.entries(object).filter(([name]) => names.has(name)));
  return { ...kept, github: named({ ...kept.github, event: named(kept.github.event ?? {}) }) };
}

/** Fills in each `${{ }}` of a workflow's value. One that is the whole value keeps its type. */
export function expand(value, contexts) {
  if (Array.isArray(value)) return value.map((item) => expand(item, contexts));
  if (typeof value === "object" && value !== null) {
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, expand(item, contexts)]));
  }
  if (typeof value !== "string") return value;
  const [first] = value.matchAll(EMBEDDED);
  if (first?.[0] === value.trim()) return evaluate(first[1], contexts);
  return value.replace(EMBEDDED, (_, expression) => String(evaluate(expression, contexts) ?? ""));
}

export function expandToText(values = {}, contexts) {
  return Object.fromEntries(
    Object.entries<string>(expand(values, contexts)).map(([key, value]) => [key, String(value ?? "")]),
  );
}

/** An `if`, after things that ended with `results`. Without a status function it also needs them all to have passed. */
export function holds(condition = "success()", contexts, results, cancelled = false) {
  const expression = String(condition)
    .trim()
    .replace(/^\$\{\{(.*)\}\}$/s, "$1");
  const success = !cancelled && results.every((result) => result === "success");
  const status = { always: true, success, failure: results.includes("failure"), cancelled };
  return Boolean(
    evaluate(STATUS_FUNCTION.test(expression) ? expression : `success() && (${expression})`, contexts, status),
  );
}
