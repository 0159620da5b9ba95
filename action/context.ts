import { readFileSync } from "node:fs";
import { endGroup, getInput, info, startGroup } from "@actions/core";
import { MINUTE } from "../src/base/duration.ts";
import { UserError } from "../src/base/problem.ts";
import { connect, type GitHub } from "../src/github/api/client.ts";
import type { PullEvent } from "../src/github/read/read-news.ts";
import { GATE_WORKFLOW } from "../src/tools/init/workflows.ts";

/** The little that we take from an event. It names a subject; what is true of that is read from GitHub. */
export interface Payload extends PullEvent {
  inputs?: { pr?: string | number; cycles?: string; head?: string } | null;
  merge_group?: { head_sha: string; head_ref: string };
  repository?: { id: number };
  /** Where a push found its branch. */
  before?: string;
  workflow_run?: OnCommit & { id: number } & Record<"conclusion" | "event" | "display_title" | "head_branch", string>;
  check_run?: OnCommit & { name: string; conclusion: string | null };
  /** These three are a status's. */
  sha?: string;
  context?: string;
  state?: string;
}

export interface OnCommit {
  head_sha: string;
  /** Those from forks are left out. */
  pull_requests?: { number: number; base: { repo: { id: number } } }[] | null;
}

export function variable(name: string): string {
  const value = process.env[name];
  if (!value) throw new UserError(`${name} is not set.`, "This program runs as a step of GitHub Actions.");
  return value;
}

export function input(name: string): string {
  // A cycle's id may begin or end with a space.
  const value = getInput(name, { trimWhitespace: name !== "cycle" });
  if (value) return value;
  throw new UserError(
    `The input \`${name}\` is missing.`,
    "Compare the workflow with what `verify-cycles init` writes.",
  );
}

/** Empty if it is not given. It is handed to git, so it can be nothing but a commit's id. */
export function commitInput(name: string): string {
  const value = getInput(name);
  if (/^([\da-f]{40}|[\da-f]{64}|)$/.test(value)) return value;
  throw new UserError(
    `The input \`${name}\` is not the full id of a commit.`,
    "Compare the workflow with what `verify-cycles init` writes.",
  );
}

export function leaveForSummary(line: string): void {
  startGroup("For the summary comment");
  info(line);
  endGroup();
}

export const readEvent = (): { name: string; payload: Payload } => ({
  name: variable("GITHUB_EVENT_NAME"),
  payload: JSON.parse(readFileSync(variable("GITHUB_EVENT_PATH"), "utf8")) as Payload,
});

export const thisRun = (): { run: number; attempt: number } => ({
  run: Number(variable("GITHUB_RUN_ID")),
  attempt: Number(process.env.GITHUB_RUN_ATTEMPT || 1),
});

/** The path of the workflow that this job is in. */
export const ownWorkflow = (): string =>
  /\.github\/workflows\/[^@]+(?=@)/.exec(process.env.GITHUB_WORKFLOW_REF ?? "")?.[0] ?? GATE_WORKFLOW;

/** A job can sit out a secondary rate limit, which lifts in about a minute, but not the hourly one. */
export function connectFromInputs(deadline?: AbortSignal): Promise<GitHub> {
  const url = process.env.GITHUB_API_URL || "https://api.github.com";
  return connect(variable("GITHUB_REPOSITORY"), input("token"), url, 2 * MINUTE, deadline);
}

/** The inputs win over the step's environment. */
export function modelEnv(): NodeJS.ProcessEnv {
  const inputs = {
    OPENAI_API_KEY: getInput("openai-api-key"),
    OPENAI_BASE_URL: getInput("openai-base-url"),
    VERIFY_CYCLES_MODEL: getInput("model"),
    VERIFY_CYCLES_MODEL_TIMEOUT: getInput("model-timeout"),
  };
  return { ...process.env, ...Object.fromEntries(Object.entries(inputs).filter(([, value]) => value !== "")) };
}
