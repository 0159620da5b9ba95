import { findSection, isField, joinValues, valuesOf } from "./fields.ts";
import { blocksIn, type OutlineNode } from "./outline.ts";
import { type Claim, isClear, readResult } from "./results.ts";
import { codeSpans, commandKey, isPlaceholder, isStated } from "./values.ts";

export interface ReportClaim extends Claim {
  /** The report gives a reason for going on although the command did not pass. */
  excepted: boolean;
}

/** After "uncaught", or right after a failure mark, an exception is what the command threw. */
const EXCUSE =
  /(?<!^\W{0,9}|\b(?:uncaught|unhandled|an|with) )\bexception\b[^\w(]*(.*)|\b(?:reason|rationale|justification|mitigation|waived)\b[^\w(]*(.*)|\b((?:pre-?existing|unrelated)\b.*)/i;
const OWNED_UP = /\b(?:exception|because)\b[^\w(]*(.*)/i;
const WHY_NOT = /(?:\b(?:because|due to|since|needs|requires)\b|[:;,]| -)[^\w(]*(.*)/i;

const isReason = (text: string): boolean => /\w\W+\w/.test(text) && isStated(text) && !isPlaceholder(text);

const gives = (pattern: RegExp, text: string): boolean => isReason(pattern.exec(text)?.slice(1).join("") ?? "");

/** `Command: …`, or a bullet or table row that opens with a backticked command and gives its result. */
function commandIn(block: OutlineNode): { command: string; rest: string } | null {
  const labelled = isField(block, "Command") && block.label !== null;
  const text = labelled ? (valuesOf(block)[0]?.text ?? "") : block.text;
  const [quoted] = codeSpans(text);
  if (quoted === undefined) return labelled && isStated(text) ? { command: text, rest: "" } : null;
  const rest = text.slice(text.indexOf(quoted) + quoted.length);
  const shorthand =
    !block.code && /^\W*`/.test(text) && /^[`\s]*(->|→|=>|[|:—–-])/.test(rest) && isClear(readResult(rest));
  return labelled || shorthand ? { command: quoted, rest } : null;
}

/** Each command under Verification, with what follows it up to the next one. */
export function readClaims(document: OutlineNode): ReportClaim[] {
  const section = findSection(document, "Verification");
  const blocks = section ? blocksIn(section) : [];
  const starts = blocks.flatMap((block, index) => {
    // The line below a bare "Command:" is its value, not one more command.
    const previous = blocks[index - 1];
    const found = previous && isField(previous, "Command") && previous.value === "" ? null : commandIn(block);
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
    const words = result ? joinValues(valuesOf(result)) : rest;
    const reasons = following.filter((next) => isField(next, "Exception", "Reason", "Rationale", "Mitigation"));
    const outcome = readResult(words);
    // Why a command was not run is a reason to go without it. Why it failed is only a diagnosis.
    const inWords = gives(EXCUSE, words) || (outcome === "not-run" && gives(WHY_NOT, words));
    return {
      command: commandKey(command),
      file: block.file,
      line: (result ?? block).line,
      result: outcome,
      excepted:
        inWords || reasons.some((reason) => isReason(joinValues(valuesOf(reason)))) || excuses.includes(command),
    };
  });
}
