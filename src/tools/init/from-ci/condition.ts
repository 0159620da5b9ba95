// What a job's `if` comes to on a pull request, read with GitHub's own expression engine.

import { data, Evaluator, type Expr, Lexer, Parser } from "@actions/expressions";
import {
  Binary,
  ContextAccess,
  FunctionCall,
  Grouping,
  IndexAccess,
  Literal,
  Logical,
  Unary,
} from "@actions/expressions/ast";
import { attempt } from "../../../base/attempt.ts";
import { ALWAYS, both, either, NEVER, type Reach } from "./reach.ts";

export interface Facts {
  /** What is the same on every pull request, by its path, such as `github.event_name`. */
  values: Record<string, unknown>;
  /** What the status functions give. One that is missing could give anything. */
  status: Record<string, boolean>;
  /** For `needs.ID.result` and `needs.ID.outputs.NAME`: the two values that it can have, and when it has the first. */
  choice(path: string): { values: [string, string]; first: Reach } | null;
}

const STATUS = ["always", "success", "failure", "cancelled"];
const CONTEXTS = ["github", "needs", "vars", "inputs"];

export const withoutStrings = (condition: string): string => condition.replace(/'[^']*'/g, "''");

/** Without one of these, GitHub also asks that every job above has succeeded. */
export const hasStatusFunction = (condition: string): boolean =>
  new RegExp(`\\b(?:${STATUS.join("|")})\\s*\\(`, "i").test(withoutStrings(condition));

export function parseCondition(condition: string): Expr | undefined {
  const functions = STATUS.map((name) => ({ name, minArgs: 0, maxArgs: 0 }));
  return attempt(() => new Parser(new Lexer(condition || "true").lex().tokens, CONTEXTS, functions).parse());
}

function pathOf(node: Expr): string {
  if (node instanceof ContextAccess) return node.name.lexeme.toLowerCase();
  if (!(node instanceof IndexAccess)) return "?";
  return `${pathOf(node.expr)}.${node.index instanceof Literal ? node.index.literal.coerceString() : "*"}`;
}

/** The paths and status functions that an expression reads. */
function readBy(node: Expr): string[] {
  if (node instanceof Literal) return [];
  if (node instanceof Grouping) return readBy(node.group);
  if (node instanceof Unary) return readBy(node.expr);
  if (node instanceof Binary) return [node.left, node.right].flatMap(readBy);
  if (node instanceof Logical) return node.args.flatMap(readBy);
  if (!(node instanceof FunctionCall)) return [pathOf(node)];
  return node.args.length > 0 ? node.args.flatMap(readBy) : [node.functionName.lexeme.toLowerCase()];
}

function holds(node: Expr, values: Record<string, unknown>, { status }: Facts): boolean | undefined {
  const contexts = Object.create(null);
  for (const [path, value] of Object.entries(values)) {
    const keys = path.split(".");
    const parent = keys.slice(0, -1).reduce((one, key) => (one[key] ??= Object.create(null)), contexts);
    Reflect.set(parent, keys.at(-1) ?? "", value);
  }
  const functions = Object.entries(status).map(
    ([name, value]) => [name, { name, minArgs: 0, maxArgs: 0, call: () => new data.BooleanData(value) }] as const,
  );
  const given = JSON.parse(JSON.stringify(contexts), data.reviver);
  const result = attempt(() => new Evaluator(node, given, new Map(functions)).evaluate());
  return result && Boolean(JSON.parse(JSON.stringify(result, data.replacer)));
}

/** A comparison is tried with both values of the one thing in it that varies. */
function reachOfTest(node: Expr, facts: Facts): Reach | null {
  const [open, ...more] = new Set(readBy(node).filter((path) => !(path in facts.values || path in facts.status)));
  const choice = open === undefined ? null : facts.choice(open);
  if (more.length > 0 || (open !== undefined && !choice)) return null;
  const cases = choice ? choice.values.map((value) => ({ [String(open)]: value })) : [{}, {}];
  const [first, second] = cases.map((one) => holds(node, { ...facts.values, ...one }, facts));
  const certain = choice?.first.kind === "never" ? second : first;
  if (certain === undefined) return null;
  if (first === second || choice?.first.kind === "always" || choice?.first.kind === "never")
    return certain ? ALWAYS : NEVER;
  return first ? (choice?.first ?? null) : null;
}

/** `otherwise` stands for each part that a cycle cannot mirror. */
export function reachOfCondition(node: Expr, facts: Facts, otherwise: Reach): Reach {
  if (node instanceof Grouping) return reachOfCondition(node.group, facts, otherwise);
  if (!(node instanceof Logical)) return reachOfTest(node, facts) ?? otherwise;
  const parts = node.args.map((part) => reachOfCondition(part, facts, otherwise));
  return parts.reduce(node.operator.lexeme === "&&" ? both : either);
}
