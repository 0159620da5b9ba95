import type { Problem } from "../../../base/problem.ts";
import { findField, findSection, firstValue, isField, joinValues, textOf } from "./fields.ts";
import { at, blocksIn, excerpt, type OutlineNode } from "./outline.ts";
import { codeSpans, commandKey, isNone, isPlaceholder, isStated } from "./values.ts";

/** What an artifact says of one command. A finding, such as "87% of lines", says neither passed nor failed. */
type Claim = {
  command: string;
  file: string;
  line: number;
  result: "passed" | "failed" | "not-run" | "finding" | null;
};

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

export type ReportClaim = ReturnType<typeof readClaims>[number];

/** After "uncaught", or right after a failure mark, an exception is what the command threw. */
const EXCUSE =
  /(?<!^\W{0,9}|\b(?:uncaught|unhandled|an|with) )\bexception\b[^\w(]*(.*)|\b(?:reason|rationale|justification|mitigation|waived)\b[^\w(]*(.*)|\b((?:pre-?existing|unrelated)\b.*)/i;
const OWNED_UP = /\b(?:exception|because)\b[^\w(]*(.*)/i;
const WHY_NOT = /(?:\b(?:because|due to|since|needs|requires)\b|[:;,]| -)[^\w(]*(.*)/i;

const isReason = (text: string): boolean => /\w\W+\w/.test(text) && isStated(text) && !isPlaceholder(text);

const gives = (pattern: RegExp, text: string): boolean => isReason(pattern.exec(text)?.slice(1).join("") ?? "");

/** `Command: …`, or a bullet or table row that opens with a backticked command and gives its result. */
function commandIn(block: OutlineNode): { command: string; rest: string } | null {
  const labelled = isField(block, "Command") && block.value !== undefined;
  const text = labelled ? firstValue(block) : block.text;
  const [quoted] = codeSpans(text);
  if (quoted === undefined) return labelled && isStated(text) ? { command: text, rest: "" } : null;
  const rest = text.slice(text.indexOf(quoted) + quoted.length);
  const shorthand =
    !block.code && /^\W*`/.test(text) && /^[`\s]*(->|→|=>|[|:—–-])/.test(rest) && isClear(readResult(rest));
  return labelled || shorthand ? { command: quoted, rest } : null;
}

/** Each command under Verification, with what follows it up to the next one. */
export function readClaims(document: OutlineNode) {
  const section = findSection(document, "Verification");
  const blocks = section ? blocksIn(section) : [];
  const starts = blocks.flatMap((block, index) => {
    // The line below a bare "Command:" is its value, not one more command.
    const previous = blocks[index - 1];
    const found = previous && isField(previous, "Command") && !previous.value ? null : commandIn(block);
    return found ? { ...found, block, index } : [];
  });
  const issues = findSection(document, "Known Issues", "Exceptions")?.children ?? [];
  const excuses = issues
    .map((issue) => joinValues([issue, ...blocksIn(issue)]))
    .filter((text) => gives(EXCUSE, text) || gives(OWNED_UP, text))
    .flatMap(codeSpans);

  return starts.map(({ command, rest, block, index }, order) => {
    const following = blocks.slice(index + 1, starts[order + 1]?.index);
    const result = following.find((next) => isField(next, "Result"));
    const words = result ? textOf(result) : rest;
    const reasons = following.filter((next) => isField(next, "Exception", "Reason", "Rationale", "Mitigation"));
    const outcome = readResult(words);
    // Why a command was not run is a reason to go without it. Why it failed is only a diagnosis.
    const inWords = gives(EXCUSE, words) || (outcome === "not-run" && gives(WHY_NOT, words));
    // The report gives a reason for going on although the command did not pass.
    const excepted = inWords || reasons.map(textOf).some(isReason) || excuses.includes(command);
    return { command: commandKey(command), file: block.file, line: (result ?? block).line, result: outcome, excepted };
  });
}

/** The commands that a round lists as its evidence. */
export function readCommands(evidence: OutlineNode | undefined): Claim[] {
  const list = findField(evidence, "Gates/commands run", "Commands run", "Gates run", "Commands") ?? evidence;
  const entries = list ? [{ ...list, text: list.value ?? "", children: [] }, ...list.children] : [];
  return entries.flatMap((entry) => {
    const [command] = codeSpans(entry.text);
    if (command === undefined || entry.code || !/^(\W*|\[.\] |command\W*)`/i.test(entry.text)) return [];
    const after = entry.text.slice(entry.text.indexOf(command) + command.length);
    const result = readResult(`${after} ${joinValues(blocksIn(entry))}`);
    return { command: commandKey(command), file: entry.file, line: entry.line, result };
  });
}
