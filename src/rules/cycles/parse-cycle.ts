import { NOT_UTF8, withoutColours } from "../../base/decode.ts";
import { digest } from "../../base/digest.ts";
import { MINUTE } from "../../base/duration.ts";
import { boxesOf } from "../../base/markdown/box-lines.ts";
import { plain } from "../../base/markdown/fields.ts";
import { type Document, mayDelimitBlock, splitLines } from "../../base/markdown/split-lines.ts";
import { lineWith, type Problem } from "../../base/problem.ts";
import type { Cycle } from "./cycle.ts";
import { emptyDraft, take } from "./draft.ts";
import { readFrontMatter } from "./front-matter.ts";
import { findLabels, type LabelName } from "./labels.ts";
import { findNearMisses } from "./near-misses.ts";

const DEFAULT_TIMEOUT = 30 * MINUTE;
const MAX_PROBLEMS = 20;
const FOR_A_PERSON = "Until then a person must sign this cycle.";
const SKIPPED = 'Until then this cycle is skipped: it needs "When:", "Paths:" or "Every:".';
const NO_WHEN = 'No "When:" line, so this cycle is skipped. Add "When:", "Paths:" or "Every:".';

/** A mistake in the file, and the label that it spoils. */
interface Fault {
  line: number;
  message: string;
  about?: LabelName;
}

const losesCheck = ({ about }: Fault) => about === "Run" || about === "Check";

const problemOf = (file: string, { line, message }: Fault, consequence: string): Problem => ({
  file,
  line,
  message: consequence ? `${message} ${consequence}` : message,
});

/** Where a line tried to say when the cycle applies, its own warning tells of the skip. */
function whySkipped(file: string, faults: Fault[]): Problem[] {
  const cause = faults.find(({ about }) => about === "When" || about === "Paths" || about === "Every");
  const problems = faults.map((fault) => problemOf(file, fault, fault === cause ? SKIPPED : ""));
  return cause ? problems : [{ file, line: 1, message: NO_WHEN }, ...problems];
}

async function readBody(body: string): Promise<Document> {
  // Colours and padding that came along from a terminal must not hide a label.
  const text = withoutColours(body).replaceAll("\0", "");
  // Most cycles have no fence or comment, and need not wait for the markdown parser to load.
  if (!text.split("\n").some(mayDelimitBlock)) return splitLines(text, []);
  return (await import("../../base/markdown/lines.ts")).readLines(text);
}

/** The cycle is null if nothing says when it applies. In a `damaged` text, U+FFFD stands for what was lost. */
export async function parseCycle(
  id: string,
  file: string,
  text: string,
  damaged = false,
): Promise<{ cycle: Cycle | null; problems: Problem[] }> {
  const front = await readFrontMatter(text);
  const { lines, unclosed } = await readBody(front.body);
  const { labels, prose } = findLabels(lines);
  const draft = emptyDraft();
  const faults: Fault[] = [];
  const warn = (line: number, message: string, about?: LabelName) => faults.push({ line, message, about });

  if (damaged) warn(lineWith(text, "\uFFFD"), NOT_UTF8);
  if (front.invalid) warn(front.invalid.line, `The front matter is not valid YAML: ${front.invalid.message}`);
  const all = [...front.labels, ...labels];
  for (const label of all) {
    const fault = take(draft, label, damaged);
    if (fault) warn(label.line, fault, label.name);
  }
  for (const { line, message, meant } of [...front.nearMisses, ...findNearMisses(prose, all)])
    warn(line, message, meant);
  if (unclosed) {
    const hides = /^[^\w\n]*(?:run|check)\b|\[ \]/im.test(unclosed.hidden) ? "Run" : undefined;
    warn(unclosed.line, `This ${unclosed.kind} never ends, so it hides the rest of the file. Close it.`, hides);
  }
  if (draft.check !== null && draft.run.length > 0) {
    const line = all.find(({ name }) => name === "Check")?.line ?? 1;
    warn(line, '"Check:" stands in place of "Run:", and here there are both. Write a cycle for each.', "Check");
    draft.check = null;
  }

  faults.sort((a, b) => a.line - b.line);
  if (!draft.always && draft.when === null && draft.paths.length === 0 && draft.everyMs === null) {
    return { cycle: null, problems: whySkipped(file, faults.slice(0, MAX_PROBLEMS)) };
  }
  const problems = faults
    .slice(0, MAX_PROBLEMS)
    .map((fault) => problemOf(file, fault, losesCheck(fault) ? FOR_A_PERSON : ""));
  // What could not be automated goes on the checklist, so that it is never a pass.
  const leftOver = faults
    .filter(losesCheck)
    .map(({ line }) => `What line ${line} of this cycle asks for holds (it could not be automated)`);

  const automated = draft.run.length > 0 || draft.check !== null;
  const cycle: Cycle = {
    id,
    title: plain(prose.find((line) => line.kind === "heading" && line.text)?.text ?? "") || id,
    file,
    text,
    // On demand, so that `select` without a model does not load node:crypto.
    get hash() {
      return digest(id, text);
    },
    kind: automated ? "automated" : "manual",
    ...draft,
    timeoutMs: draft.timeoutMs ?? DEFAULT_TIMEOUT,
    checklist: [...boxesOf(lines).map((box) => box.text), ...(automated ? leftOver.slice(0, MAX_PROBLEMS) : [])],
  };
  return { cycle, problems };
}
