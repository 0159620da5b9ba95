import { findSection, isField, joinValues, valuesOf } from "./fields.ts";
import { type Block, blocksIn } from "./outline.ts";
import { type Claim, readResult } from "./results.ts";
import { codeSpans, commandKey, isPlaceholder, isStated } from "./values.ts";

export interface ReportClaim extends Claim {
  /** The report gives a reason for going on although the command did not pass. */
  excepted: boolean;
}

const REASON = /\b(?:exception|reason|rationale|justification|mitigation|because)\b[^\w(]*(.*)/i;
/** Right after a failure mark, "Exception: …" is more likely what the command threw than an excuse. */
const THROWN = /^\W*exception\b/i;

const givesReason = (text: string): boolean => {
  const reason = REASON.exec(text)?.[1] ?? "";
  return /\w+\W+\w+/.test(reason) && isStated(reason) && !isPlaceholder(reason);
};

/** `Command: …`, or a bullet or table row that opens with a backticked command and gives its result. */
function commandIn(block: Block): { command: string; rest: string } | null {
  const labelled = isField(block, "Command") && block.label !== null;
  const text = labelled ? (valuesOf(block)[0]?.text ?? "") : block.text;
  const [quoted] = codeSpans(text);
  if (quoted === undefined) return labelled && isStated(text) ? { command: text, rest: "" } : null;
  const rest = text.slice(text.indexOf(quoted) + quoted.length);
  const shorthand =
    !block.code && /^\W*`/.test(text) && /^[`\s]*(->|→|=>|[|:—–-])/.test(rest) && readResult(rest) !== null;
  return labelled || shorthand ? { command: quoted, rest } : null;
}

/** Each command under Verification, with what follows it up to the next one. */
export function readClaims(document: Block): ReportClaim[] {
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
    .filter(givesReason)
    .flatMap(codeSpans);

  return starts.map(({ command, rest, block, index }, order) => {
    const following = blocks.slice(index + 1, starts[order + 1]?.index);
    const result = following.find((next) => isField(next, "Result"));
    const words = result ? joinValues(valuesOf(result)) : rest;
    const reasons = following.filter((next) => isField(next, "Exception", "Reason", "Rationale", "Mitigation"));
    const said = [words.replace(THROWN, ""), ...reasons.map((reason) => `reason ${joinValues(valuesOf(reason))}`)];
    return {
      command: commandKey(command),
      line: (result ?? block).line,
      result: readResult(words),
      excepted: said.some(givesReason) || excuses.includes(command),
    };
  });
}
