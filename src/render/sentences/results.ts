import { code, listed, plain } from "../../base/text.ts";
import type { Result } from "../../gate/requirements/result.ts";
import { describeBefore } from "./evidence.ts";

export const JUST_WAIT = "Nobody needs to act yet. If this does not change, comment `/verify`.";
const RERUN = "The author or anyone with write permission can comment `/verify` to run it again.";

export const DROPPED_OUTPUT =
  "GitHub drops an output that contains a secret's value. Give the `plan` job's short secrets, such as a dummy OPENAI_API_KEY, long values, and compare the workflow with what `verify-cycles init` writes.";

export const describeFlaky = (retries: number): string =>
  `but is flaky: it took ${retries === 1 ? "a retry" : `${retries} retries`}`;

/** Follows the cycle's title in a sentence. */
export function describeResult({ kind, name = "", detail, leg, needed, ...run }: Result): string {
  const target = code(run.unmerged ?? "");
  const { files = [], count = 0 } = run.conflict ?? {};
  const conflicts = [...files.map(code), ...(count > files.length ? [`${count - files.length} more`] : [])];
  const headOnly = run.unmerged === undefined ? "" : ` on the head alone, not merged into ${target}`;
  const before = run.evidence?.before ? `, ${describeBefore(run.evidence.before)}` : "";
  const words: Record<Result["kind"], string> = {
    unselected: "is not planned yet",
    skipped: "skipped",
    "not-started": "has not started",
    running: "is running",
    passed: `passed${headOnly}${run.flaky ? `, ${describeFlaky(run.flaky)}` : ""}${before}`,
    failed: detail ? `failed (${plain(detail)})` : "failed",
    "timed-out": "timed out",
    cancelled: "was cancelled",
    "never-ran": "never ran",
    "script-not-found": `could not start: ${code(name)} was not found`,
    conflict: `could not start: this branch conflicts with ${target} in ${listed(conflicts, "and", 4)}`,
    "check-missing": `needs ${code(name)}, which has not reported`,
    "check-starting": `needs ${code(name)}, which is being started`,
    "check-running": `needs ${code(name)}, which has not finished`,
    "check-passed": `passed as ${code(name)}`,
    "check-failed": run.cancelled ? `needs ${code(name)}, which was cancelled` : `failed as ${code(name)}`,
    "check-skipped": `needs ${code(name)}, which was skipped${needed ? ` since ${code(needed)} did not pass` : ""}`,
    carried: `passed on ${name.slice(0, 7)}. Nothing since bears on it.`,
    "left-to-ci": "is left to CI",
    draft: "waits until this is ready for review",
    unsigned: "waits for a reviewer",
    signed: "approved",
    note: "is a note only",
    "phase-passed": "passed",
    "phase-failed": "failed",
    "phase-not-reached": "not reached",
  };
  return leg ? `${words[kind]} in ${plain(leg)}` : words[kind];
}

/** What to do about a result, where the usual advice would not help. */
export function adviceFor({
  kind,
  name = "",
  detail,
  isJob,
  needed,
  refused,
  unmerged = "",
}: Result): string | undefined {
  if (kind === "not-started") return "If nothing starts within a few minutes, comment `/verify`.";
  if (kind === "never-ran" && detail) return `${detail} ${RERUN}`;
  if (kind === "never-ran" || kind === "cancelled") return RERUN;
  if (kind === "conflict")
    return `The author can merge ${code(unmerged)} into this branch or rebase it, resolve the conflicts, and push.`;
  if (kind === "script-not-found")
    return `The author can create ${code(name)} or, if the target branch has it, update this branch.`;
  if (!kind.startsWith("check-") || kind === "check-passed") return undefined;
  if (kind === "check-starting") return `GitHub starts it once the rest of its run has ended. ${JUST_WAIT}`;
  if (refused) return `It could not be run again. ${plain(refused, 500)}`;
  if (isJob && (kind === "check-failed" || needed))
    return "The author can push a fix, or comment `/verify` to run it again.";
  if (isJob && kind === "check-running") return undefined;
  if (isJob)
    return "Comment `/verify` to start it. If its own `if` leaves it out, mend that or the cycle; until then a maintainer can `/verify waive` it. If this commit was in another pull request too, push a new one.";
  return `The author can get ${code(name)} to pass on this commit, then comment \`/verify\`.`;
}

/** The verdict in one line, for programs: the last line of `run`, the Action's output, and `verdict` in JSON. */
export const blockCode = (what: string, why: string): string => `BLOCK:${what}:${why}`;

export const OPEN_CODES = { success: "APPROVED", waiting: "NEEDS_CHECK", pending: "PENDING" } as const;

export function failureCode(id: string, { kind, name = "", detail }: Result): string {
  if (kind === "script-not-found") return blockCode(kind, name);
  if (kind === "check-failed" || kind === "check-skipped") return blockCode(id, kind.replace("-", " "));
  return blockCode(id, kind === "never-ran" ? kind : (detail ?? kind));
}
