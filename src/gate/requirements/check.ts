import { isOwnCheck, sameCheckName } from "../pull/check-names.ts";
import type { Head } from "../pull/pull.ts";
import type { Result } from "./result.ts";

const WORST_FIRST = {
  failure: "check-failed",
  skipped: "check-skipped",
  waiting: "check-running",
  pending: "check-running",
  success: "check-passed",
} as const;

/** Every check of that name must succeed: a passing namesake must not mask a failure. */
export function checkResult(name: string, { checks }: Head): Result {
  // It would wait for itself, or pass because it once did.
  if (isOwnCheck(name)) return { kind: "check-missing", name };
  for (const [state, kind] of Object.entries(WORST_FIRST)) {
    const found = checks.find((check) => check.state === state && sameCheckName(check.name, name));
    if (found) return { kind, name, url: found.url };
  }
  return { kind: "check-missing", name };
}
