import type { Line } from "../../base/markdown/split-lines.ts";
import { suggest } from "../../base/suggest.ts";
import { type Fault, LABELS, type LabelName } from "./cycle.ts";
import { fieldOn, type Label, labelNamed } from "./labels.ts";

const OTHER_WORDS: [LabelName, RegExp][] = [
  ["Run", /^(commands?|cmd|scripts?|exec|execute|shell|bash|(run|test) (commands?|script)|to run)$/i],
  ["When", /^(triggers?|if|on|condition|when to (run|use)|runs? when|applies (to|when))$/i],
  ["Paths", /^(files?|globs?|patterns?)$/i],
  ["Timeout", /^(time[ -]?limit|timeout-minutes)$/i],
  ["Approvers", /^(reviewers?|approved by)$/i],
  ["Required", /^(optional|advisory|blocking|continue-on-error)$/i],
  ["Retries", /^(retry|attempts|reruns?)$/i],
  ["Local", /^(locally|run locally|local (run|command))$/i],
  ["Every", /^(schedule|cron|interval|frequency)$/i],
];
/** English words that are one letter away from a label. */
const ORDINARY = /^(then|fun|ran|very|ever|checks|approve[ds]?|approvals?|requires?|locale|entries)$/i;

/** "Review", "How" and "Repo" are no slips for the labels that are left out here. */
const MISSPELT = LABELS.filter((name) => name !== "Report" && name !== "Show" && name !== "Preview");

/** What a workflow's job can set, and a cycle cannot. */
const JOB_SETTINGS =
  /^(runs?[ -]on|runner|os|services?|container|image|env|secrets?|matrix|strategy|needs|uses|cache|permissions|working[ -]dir(ectory)?|cwd|\w+-version)$/i;
/** Names that tell a reader something, and ask nothing of us. */
const REMARKS =
  /^(name|title|description|summary|id|tags?|notes?|nb|why|reason|context|purpose|owners?|authors?|contact|see|docs?|links?|issue|ticket|todo|expect(ed|s)?|then|https?)$/i;

export const USE_CHECK =
  'If the commands need it, put them in a job of your own workflow, and name that job with "Check:".';

function labelMeantBy(name: string): LabelName | undefined {
  if (ORDINARY.test(name)) return undefined;
  return OTHER_WORDS.find(([, words]) => words.test(name))?.[0] ?? labelNamed(suggest(name, MISSPELT) ?? "");
}

/** The warning for a name that stands where a label should. */
export function notALabel(name: string, line: number): Fault[] {
  const about = labelMeantBy(name);
  if (about) return [{ line, about, message: `"${name}:" is not a label. Did you mean "${about}:"?` }];
  return REMARKS.test(name) ? [] : [{ line, message: `"${name}:" is not a label, and has no effect. ${USE_CHECK}` }];
}

/** Lines that were probably meant as labels. Where the file has the real label, only a slip of the keys counts. */
export function findNearMisses(prose: Line[], labels: Label[]): Fault[] {
  const present = new Set(labels.map(({ name }) => name));
  const labelLines = new Set(labels.map(({ line }) => line));
  const automated = present.has("Run") || present.has("Check");

  return prose.flatMap((line): Fault[] => {
    const { name = "", value = "" } = fieldOn(line) ?? {};
    const besideLabel = labelLines.has(line.number - 1) || labelLines.has(line.number + 1);
    if (!automated && (looksLikeRun(line, besideLabel) || (labelNamed(name) === "Run" && value))) {
      const message = 'This is not read as a command. To run it, write "Run: COMMAND" on a line of its own.';
      return [{ line: line.number, about: "Run", message: `${message} If it is a step for a person, reword it.` }];
    }
    const about = line.kind === "fence" ? undefined : labelNamed(WITHOUT_COLON.exec(line.text)?.[1] ?? "");
    if (about) return [{ line: line.number, about, message: `This is not read as a label. Write "${about}: VALUE".` }];
    if (!name || labelNamed(name) || line.depth === 1) return [];

    const meant = labelMeantBy(name);
    if (!meant) {
      const isSetting = JOB_SETTINGS.test(name) || (besideLabel && !/\s/.test(name) && !/\s.*\s.*\s/.test(value));
      if (besideLabel) labelLines.add(line.number);
      return automated && isSetting && line.depth === 0 && !/\p{L}\.$/u.test(value) ? notALabel(name, line.number) : [];
    }
    const needed = meant === "Run" ? !automated : meant === "When" && !present.has("When");
    const slip = suggest(name, [meant]) !== undefined && line.kind !== "numbered";
    return needed || slip || (besideLabel && !present.has(meant)) ? notALabel(name, line.number) : [];
  });
}

const NEARLY_A_BOX = /^[-*+>\s]{0,8}(?:\\?\[[\sx_]{0,3}\\?\](?![([:])|☐)\s*\S/i;

/** Markdown shows `- [] item` and `[ ] item` as plain text, but they ask for a person all the same. */
export const findBrokenBoxes = (lines: Line[]): Fault[] =>
  lines
    .filter(({ kind, text }) => kind !== "box" && kind !== "fence" && NEARLY_A_BOX.test(text))
    .map(({ number }) => ({ line: number, about: "Check", message: 'This is not read as a box. Write "- [ ] ITEM".' }));

/** `Paths = x`, `Paths src/**`, a table's row, or a colon that another encoding has swallowed. */
const WITHOUT_COLON =
  /^[|*_\s]{0,8}(paths(?=[*_:\s]{0,8}[|;]|\s\S*[/*]\S*$)|(?:when|run|paths|check|approvers)(?=[*_\s]{0,8}[=\uFFFD]))/i;

/** `Run = x`, a table row, or `Run x` among the labels. */
function looksLikeRun({ kind, text }: Line, besideLabel: boolean): boolean {
  if (kind !== "text" && kind !== "bullet") return false;
  if (/^[|*_\s]{0,8}run[*_:\s]{0,8}[|=;–—-]\s*\S/i.test(text)) return true;
  return (
    (besideLabel && /^[*_]{0,2}(?:Run|RUN)[*_]{0,2}\s/.test(text)) || (kind === "text" && /^run `[^`]+`$/i.test(text))
  );
}
