// What `init` and `doctor` read of the workflows that a repository has already.

import { parse } from "yaml";
import { attempt } from "../../base/attempt.ts";
import { readTextFile, type Tree } from "../../change/tree.ts";
import { isCopy } from "./copied-action.ts";
import { GATE_WORKFLOW, PLACEHOLDER_ACTION, RUNNER_WORKFLOW } from "./workflows.ts";

type Permissions = string | Record<string, string>;

export interface JobStep {
  id?: string;
  name?: string;
  uses?: string;
  run?: string;
  with?: Record<string, unknown>;
}

export interface Job {
  name?: string;
  "runs-on"?: unknown;
  container?: unknown;
  environment?: unknown;
  permissions?: Permissions;
  steps?: JobStep[];
}

export interface Definition {
  on?: string | string[] | Record<string, unknown>;
  permissions?: Permissions;
  "cache-mode"?: string;
  jobs?: Record<string, Job | null>;
}

export const stepIn = (job: Job | null | undefined, mode: string) =>
  Array.isArray(job?.steps) ? job.steps.find((step) => step?.with?.mode === mode) : undefined;
export const jobIdIn = ({ jobs }: Definition, mode: string) =>
  Object.keys(jobs ?? {}).find((id) => stepIn(jobs?.[id], mode));
export const jobIn = (definition: Definition, mode: string) => definition.jobs?.[jobIdIn(definition, mode) ?? ""];

/** It is given an App's token in place of GITHUB_TOKEN. */
export function hasOwnToken(definition: Definition, mode: string): boolean {
  const token = stepIn(jobIn(definition, mode), mode)?.with?.token;
  return typeof token === "string" && !/github[._]token/i.test(token);
}

/** Where the installed gate finds the Action. Null for the copy, and where no real Action is named. */
export async function actionInUse(tree: Tree): Promise<string | null> {
  const text = (await readTextFile(tree, GATE_WORKFLOW)) || (await readTextFile(tree, RUNNER_WORKFLOW));
  const definition = (attempt(() => parse(text, { logLevel: "error" })) ?? {}) as Definition;
  const uses = stepIn(jobIn(definition, "run"), "run")?.uses;
  return typeof uses === "string" && !isCopy(uses) && uses !== PLACEHOLDER_ACTION ? uses : null;
}
