// What the gate's workflow must listen for, to hear at once that a cycle's `Check:` has ended or its `Preview:` has come.

import { parse } from "yaml";
import { attempt } from "../../base/attempt.ts";
import { readTextFile, type Tree } from "../../change/tree.ts";
import { isOwnCheck } from "../../gate/pull/check-names.ts";
import { fieldOf } from "../../rules/ci/check-names.ts";
import { fits, jobsBehind, patternOf } from "../../rules/ci/job.ts";
import type { Rules } from "../../rules/load-rules.ts";
import { OWNERS_FILES } from "../../rules/owners/owners.ts";
import type { Patch } from "./patch.ts";

export interface Listening {
  /** The names of the workflows that make a cycle's check. */
  workflows: string[];
  /** The checks that no workflow makes, and the previews, any of which may be a status. */
  outside: string[];
  /** The names that `Preview:` gives, any of which may be a deployment's environment. */
  previews: string[];
  /** The files beyond the cycles and the config that are rules too. */
  ruleFiles: string[];
}

const read = (text: string): unknown => attempt(() => parse(text, { schema: "failsafe", logLevel: "error" }));

/** A workflow without a name goes by its path. */
export async function workflowName(tree: Tree, file: string): Promise<string> {
  const name = fieldOf(read(await readTextFile(tree, file)), "name");
  return (typeof name === "string" && name) || file;
}

export async function listeningFor({ cycles, jobs, owners }: Rules, tree: Tree): Promise<Listening> {
  // Only a sweep looks at the default branch.
  const onPulls = cycles.filter(({ everyMs, when, paths }) => everyMs === null || when !== null || paths.length > 0);
  // A called workflow has no run of its own. Its checks are its caller's.
  const hasRuns = (events: string[]) => events.some((event) => event !== "workflow_call");
  const files = new Set(
    onPulls.flatMap((cycle) => cycle.jobs).flatMap(({ file, events }) => (hasRuns(events) ? file : [])),
  );
  const names = await Promise.all([...files].sort().map((file) => workflowName(tree, file)));
  const checks = new Set(onPulls.flatMap((cycle) => cycle.checks));
  const outside = [...checks].filter((name) => !isOwnCheck(name) && jobsBehind(name, jobs).length === 0);
  const previews = [...new Set(onPulls.flatMap(({ preview }) => preview ?? []))];
  return {
    workflows: [...new Set(names)],
    outside: [...new Set([...outside, ...previews])],
    previews,
    ruleFiles: owners === undefined ? [] : OWNERS_FILES,
  };
}

/** GitHub reads each of `workflow_run.workflows` as a pattern. */
export const workflowFilter = (name: string): string => name.replace(/[\\*?+[\]]|^!/g, "\\$&");

export const HEARD = ["on", "workflow_run", "workflows"];

export const listenTo = (names: string[]): Patch => ({
  kind: "add",
  path: HEARD,
  items: names.map((name) => JSON.stringify(workflowFilter(name))),
});

export const letsThrough = (filter: string, name: string): boolean =>
  filter === workflowFilter(name) || fits(patternOf(filter), name);

/** An expression that holds for a `status` or `check_run` event about this check. */
export function nameTest(check: string, name = "github.event.context || github.event.check_run.name"): string {
  // GitHub looks for an expression's braces even inside its strings.
  const parts = check.split(/\*|\$\{\{|\}\}|\p{Cc}/u).map((part) => `'${part.replaceAll("'", "''")}'`);
  if (parts.length === 1) return `(${name}) == ${parts[0]}`;
  const testAt = (n: number) => (n === 0 ? "startsWith" : n === parts.length - 1 ? "endsWith" : "contains");
  const tests = parts.flatMap((part, n) => (part === "''" ? [] : `${testAt(n)}(${name}, ${part})`));
  return `(${tests.join(" && ") || "true"})`;
}

/** Whose end a gate's workflow hears. */
export function hearingOf(text: string) {
  const definition = read(text);
  const on = fieldOf(definition, "on");
  const filters = [fieldOf(fieldOf(on, "workflow_run"), "workflows") ?? []].flat().map(String);
  const hearsOutside = ["status", "check_run"].every((event) => fieldOf(on, event) !== undefined);
  return {
    workflow: (name: string) => filters.some((filter) => letsThrough(filter, name)),
    outside: (check: string) => hearsOutside && text.includes(nameTest(check)),
  };
}
