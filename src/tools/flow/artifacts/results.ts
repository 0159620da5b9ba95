import type { Problem } from "../../../base/problem.ts";
import { at, excerpt } from "./problems.ts";
import { isNone } from "./values.ts";

/** What an artifact says of one command. */
export interface Claim {
  command: string;
  file: string;
  line: number;
  /** A finding, such as "87% of lines", says neither passed nor failed. null is no result at all. */
  result: "passed" | "failed" | "not-run" | "finding" | null;
}

// No "u" flag here: together with "i" it makes a pattern slow to compile, which every `flow check` would pay for.
const NOTHING_WRONG = /\b(0|no|zero|without)( \w+){0,2}? (fail\w*|errors?|issues?|problems?|warnings?|violations?)\b/gi;
const COUNTED_FAILURES =
  /\b[1-9]\d* (\w+ )?(failed|failing|failures?)\b|\b0 (\w+ )?passed|\bexit(ed)?( with)?( code| status)?:? [1-9]/i;
const FAILED =
  /❌|✗|✘|🔴|⚠|:x:|\b(fail(s|ed|ing|ures?)?|errors?|errored|crash(es|ed)?|broken?|aborted|timed out|timeout|partial(ly)?|(not|never) (\w+ )?(ok|pass\w*|succe\w+))\b/i;
const PASSED =
  /✅|✔|✓|☑|🟢|:white_check_mark:|\b(pass(es|ed|ing)?|ok|succe(ss|ssful|ssfully|eded|eds)|green|clean|exit(ed)?( with)?( code| status)?:? 0)\b/i;
const NOT_RUN =
  /^\W*((\w+ )?(not|cannot|never|unable to) (be |yet )?(run|ran|measured|executed?|attempted|tested|verified)|skipped|missing|to be confirmed|n\/a)\b|\(not run\b/i;
/** Too weak to outweigh a PASS, but not to be taken for a harmless finding. */
const DOUBTFUL = /\b(not|no result|red|wrong|incorrect|mismatch\w*|regress\w*|exception|denied|killed|hangs?|hung)\b/i;

/** Reads `PASS`, `✅ 12 passed`, `0 errors`, `2 failed, 10 passed` or `(not run)`. */
export function readResult(words: string): Claim["result"] {
  if (/(✅|\bpass)\W{0,3}[|/][^a-z]{0,12}(❌|fail\b)/i.test(words)) return null;
  if (/^\W*(should|will|would|expected to|pending|unknown|tb[dc]|todo)\b/i.test(words)) return null;
  const spelled = words.replace(/n['’]t\b/g, " not");
  if (NOT_RUN.test(spelled)) return "not-run";
  if (COUNTED_FAILURES.test(spelled)) return "failed";
  const text = spelled.replace(NOTHING_WRONG, "ok");
  // What comes first is the result, and the rest a remark: "PASS (it failed before the fix)".
  const [passedAt, failedAt] = [text.search(PASSED), text.search(FAILED)];
  if (failedAt >= 0 && (passedAt < 0 || failedAt < passedAt)) return "failed";
  if (passedAt >= 0) return "passed";
  return /\w/.test(words) && !isNone(words) && !DOUBTFUL.test(text) ? "finding" : null;
}

export const isClear = (result: Claim["result"]): boolean => result !== null && result !== "finding";

export const unreadableResult = (claim: Claim): Problem =>
  at(claim, `${excerpt(claim.command)} has no clear result. Say PASS or FAIL.`);

/** Of a command that is listed twice, as before and after a fix, the last result stands. */
export const lastOfEach = <T extends Claim>(claims: T[]): T[] => [
  ...new Map(claims.map((claim) => [claim.command, claim])).values(),
];
