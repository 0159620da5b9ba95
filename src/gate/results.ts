import { code, plain } from "../base/text.ts";
import type { Cycle } from "../rules/cycles/cycle.ts";
import type { Head } from "./pull.ts";
import type { Run } from "./record/record.ts";
import { sameCheckName } from "./rules.ts";
import type { State } from "./state.ts";

/** How the automated half of a cycle stands. */
export interface Result {
  state: "passed" | "running" | "failed";
  /** Follows the cycle's title in a sentence. */
  status: string;
  /** The reason in a `BLOCK:` verdict. */
  detail?: string;
  /** What to do about it, where the usual advice would not help. */
  action?: string;
  waivable: boolean;
  url?: string;
  output?: string;
}

const RERUN = "The author or anyone with write permission can comment `/verify` to run it again.";

export function runResult({ state, detail, url, output }: Run): Result {
  if (state === "passed" || state === "running") {
    return { state, status: state === "passed" ? "passed" : "is running", waivable: false, url };
  }
  const failed = { state: "failed", waivable: true, url, output, detail: detail ?? state } as const;
  const missing = /^script-not-found:(.*)/.exec(detail ?? "")?.[1];
  if (missing !== undefined) {
    const action = `The author can create ${code(missing)} or, if the target branch has it, update this branch.`;
    return { ...failed, status: `could not start: ${code(missing)} was not found`, action };
  }
  switch (state) {
    case "failed":
      return { ...failed, status: detail ? `failed (${plain(detail)})` : "failed" };
    case "timed-out":
      return { ...failed, status: "timed out" };
    case "cancelled":
      return { ...failed, status: "was cancelled", action: RERUN };
    case "never-ran":
      return { ...failed, detail: state, status: "never ran", action: detail ? `${detail} ${RERUN}` : RERUN };
  }
}

/** Every check of that name must succeed: a passing namesake must not mask a failure. */
export function checkResult(name: string, { checks }: Head): Result {
  const found = checks.filter((check) => sameCheckName(check.name, name));
  const worst = (["failure", "skipped", "waiting", "pending", "success"] as const)
    .map((state) => found.find((check) => check.state === state))
    .find((check) => check !== undefined);
  const action = `The author can get ${code(name)} to pass on this commit, then comment \`/verify\`.`;
  const open = { action, url: worst?.url, waivable: true };
  switch (worst?.state) {
    case "success":
      return { state: "passed", status: `passed as ${code(name)}`, waivable: false, url: worst.url };
    case "failure":
      return { ...open, state: "failed", status: `failed as ${code(name)}`, detail: "check failed" };
    case "skipped":
      return { ...open, state: "failed", status: `needs ${code(name)}, which was skipped`, detail: "check skipped" };
    case undefined:
      return { ...open, state: "running", status: `needs ${code(name)}, which has not reported` };
    default:
      return { ...open, state: "running", status: `needs ${code(name)}, which has not finished` };
  }
}

/** Null for a manual cycle. One that has both `Run:` and `Check:` needs both. */
export function commandResult(cycle: Cycle, state: State): Result | null {
  const results: Result[] = [];
  if (cycle.run.length > 0) {
    const run = state.record.runs.find(({ id }) => id === cycle.id);
    const action = "If nothing starts within a few minutes, comment `/verify`.";
    results.push(run ? runResult(run) : { state: "running", status: "has not started", action, waivable: false });
  }
  if (cycle.check !== null) results.push(checkResult(cycle.check, state.head));
  return (
    results.find(({ state }) => state === "failed") ??
    results.find(({ state }) => state === "running") ??
    results[0] ??
    null
  );
}
