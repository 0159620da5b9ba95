import type { Line } from "../../base/markdown/split-lines.ts";
import { suggest } from "../../base/suggest.ts";
import { fieldOn, LABELS, type Label, type LabelName, labelNamed } from "./labels.ts";

export interface NearMiss {
  line: number;
  meant: LabelName;
  message: string;
}

const OTHER_WORDS: [LabelName, RegExp][] = [
  ["Run", /^(commands?|cmd|scripts?|exec|execute|shell|bash|(run|test) (commands?|script)|to run)$/i],
  ["When", /^(triggers?|if|on|condition|when to (run|use)|runs? when|applies (to|when))$/i],
  ["Paths", /^(files?|globs?|patterns?)$/i],
  ["Timeout", /^(time[ -]?limit|timeout-minutes)$/i],
  ["Approvers", /^(reviewers?|approved by)$/i],
  ["Every", /^(schedule|cron|interval|frequency)$/i],
];
/** English words that are one letter away from a label. */
const ORDINARY = /^(then|fun|ran|very|ever|checks|approve[ds]?|approvals?)$/i;

export function labelMeantBy(name: string): LabelName | undefined {
  if (ORDINARY.test(name)) return undefined;
  return OTHER_WORDS.find(([, words]) => words.test(name))?.[0] ?? labelNamed(suggest(name, [...LABELS]) ?? "");
}

export const notALabel = (name: string, meant: LabelName, line: number): NearMiss => ({
  line,
  meant,
  message: `"${name}:" is not a label. Did you mean "${meant}:"?`,
});

/** Lines that were probably meant as labels. Where the file has the real label, only a slip of the keys counts. */
export function findNearMisses(prose: Line[], labels: Label[]): NearMiss[] {
  const present = new Set(labels.map(({ name }) => name));
  const labelLines = new Set(labels.map(({ line }) => line));
  const automated = present.has("Run") || present.has("Check");

  return prose.flatMap((line): NearMiss[] => {
    const { name = "", value = "" } = fieldOn(line) ?? {};
    const besideLabel = labelLines.has(line.number - 1) || labelLines.has(line.number + 1);
    if (!automated && (looksLikeRun(line, besideLabel) || (labelNamed(name) === "Run" && value))) {
      const message = 'This is not read as a command. To run it, write "Run: COMMAND" on a line of its own.';
      return [{ line: line.number, meant: "Run", message: `${message} If it is a step for a person, reword it.` }];
    }
    const meant = name && !labelNamed(name) && line.depth !== 1 ? labelMeantBy(name) : undefined;
    if (!meant) return [];
    const needed = meant === "Run" ? !automated : meant === "When" && !present.has("When");
    const slip = suggest(name, [meant]) !== undefined && line.kind !== "numbered";
    return needed || slip || (besideLabel && !present.has(meant)) ? [notALabel(name, meant, line.number)] : [];
  });
}

/** `Run = x`, a table row, or `Run x` among the labels. */
function looksLikeRun({ kind, text }: Line, besideLabel: boolean): boolean {
  if (kind !== "text" && kind !== "bullet") return false;
  if (/^[|*_\s]{0,8}run[*_:\s]{0,8}[|=;–—-]\s*\S/i.test(text)) return true;
  return (
    (besideLabel && /^[*_]{0,2}(?:Run|RUN)[*_]{0,2}\s/.test(text)) || (kind === "text" && /^run `[^`]+`$/i.test(text))
  );
}
