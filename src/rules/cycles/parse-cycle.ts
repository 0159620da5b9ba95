import { NOT_UTF8, withoutColours } from "../../base/decode.ts";
import { digest } from "../../base/digest.ts";
import { MINUTE } from "../../base/duration.ts";
import { boxesOf } from "../../base/markdown/boxes.ts";
import { withoutMarks } from "../../base/markdown/fields.ts";
import { type Document, mayDelimitBlock, splitLines } from "../../base/markdown/split-lines.ts";
import { lineWith, type Problem } from "../../base/problem.ts";
import type { Tree } from "../../change/tree.ts";
import { findDoubt } from "../globs/doubts.ts";
import type { Cycle, Fault, LabelName } from "./cycle.ts";
import { emptyDraft, take } from "./draft.ts";
import { readFrontMatter } from "./front-matter.ts";
import { findLabels } from "./labels.ts";
import { findBrokenBoxes, findNearMisses } from "./near-misses.ts";

const DEFAULT_TIMEOUT = 30 * MINUTE;
const MAX_PROBLEMS = 20;
const FOR_A_PERSON = "Until then a person must sign this cycle.";
const EVERY_CHANGE = "Until then every change selects this cycle.";
const SKIPPED = 'Until then this cycle is skipped: it needs "When:", "Paths:" or "Every:".';
const NO_WHEN = 'No "When:" line, so this cycle is skipped. Add "When:", "Paths:" or "Every:".';

// Doubt checks more: about what to check, it asks a person, and about when, it selects.
const losesCheck = ({ about }: Fault) =>
  about === "Run" || about === "Check" || about === "Approvers" || about === "Fails-before";
const selects = ({ about }: Fault) => about === "When" || about === "Paths";
const consequenceOf = (fault: Fault) => (losesCheck(fault) ? FOR_A_PERSON : selects(fault) ? EVERY_CHANGE : "");

function neverEnds({ kind, line, hidden }: NonNullable<Document["unclosed"]>): Fault[] {
  const message = `This ${kind} never ends, so it hides the rest of the file. Close it.`;
  const faults: Fault[] = [];
  if (/^[^\w\n]{0,80}(?:run|check)\b|\[ \]/im.test(hidden)) faults.push({ line, message, about: "Run" });
  if (/^[^\w\n]{0,80}(?:when|paths)\b/im.test(hidden)) faults.push({ line, message, about: "When" });
  return faults.length > 0 ? faults : [{ line, message }];
}

async function readBody(body: string): Promise<Document> {
  // Colours and padding that came along from a terminal must not hide a label.
  const text = withoutColours(body).replaceAll("\0", "");
  // Most cycles have no fence or comment, and need not wait for the markdown parser to load.
  if (!text.split("\n").some(mayDelimitBlock)) return splitLines(text, []);
  return (await import("../../base/markdown/lines.ts")).readLines(text);
}

/**
 * The cycle is null if nothing says when it applies. A `damaged` file was not UTF-8, and U+FFFD stands for what was lost.
 * The names in the repository's `tree` can settle what a glob means.
 */
export async function parseCycle(id: string, file: string, text: string, origin?: { damaged?: boolean; tree?: Tree }) {
  const { damaged = false, tree } = origin ?? {};
  const front = await readFrontMatter(text);
  const { lines, unclosed } = await readBody(front.body);
  const { prose, ...body } = findLabels(lines, front.labels.length > 0);
  const labels = [...front.labels, ...body.labels];
  const lineOf = (wanted: LabelName) => labels.find(({ name }) => name === wanted)?.line;
  const draft = emptyDraft();
  const explained = new Set(body.faults.map(({ line }) => line));
  const faults: Fault[] = [
    ...(damaged ? [{ line: lineWith(text, "\uFFFD"), message: NOT_UTF8 }] : []),
    ...front.faults,
    ...body.faults,
    ...labels.flatMap((label) => take(draft, label, damaged)),
    ...findNearMisses(prose, labels).filter(({ line }) => !explained.has(line)),
    ...findBrokenBoxes(lines),
    ...(unclosed ? neverEnds(unclosed) : []),
  ];
  const doubt = await findDoubt(draft.paths, tree);
  if (doubt) faults.push({ line: lineWith(text, doubt.glob), message: doubt.message, about: "Paths" });
  if (draft.checks.length > 0 && draft.run.length > 0) {
    const remedy =
      'Write a cycle for each or, if the command is only for a developer\'s machine, write it as "Local:".';
    const message = `"Check:" stands in place of "Run:", and here there are both. ${remedy}`;
    faults.push({ line: lineOf("Check") ?? 1, message, about: "Check" });
    draft.checks = [];
  }
  if (draft.local.length > 0 && draft.checks.length === 0) {
    const message = '"Local:" stands in for a "Check:", and here there is none. Add one, or write "Run:".';
    faults.push({ line: lineOf("Local") ?? 1, message });
    draft.local = [];
  }
  if (draft.retries && draft.run.length + draft.local.length === 0)
    faults.push({
      line: lineOf("Retries") ?? 1,
      message: '"Retries:" only repeats a "Run:" or "Local:" command. Remove it.',
    });
  if (draft.failsBefore.length > 0 && draft.run.length === 0) {
    const message =
      '"Fails-before:" runs the commands of "Run:" again, and here there are none. Add one, or remove it.';
    faults.push({ line: lineOf("Fails-before") ?? 1, message, about: "Fails-before" });
    draft.failsBefore = [];
  }
  for (const [name, key] of [
    ["Report", "report"],
    ["Show", "show"],
  ] as const) {
    if (draft.run.length + draft.local.length > 0) break;
    const message = `"${name}:" names files that a "Run:" or "Local:" command writes, and here there is none. Remove it.`;
    // Without a star it is more likely a remark for the person who signs.
    if (draft[key].some((glob) => glob.includes("*"))) faults.push({ line: lineOf(name) ?? 1, message });
    draft[key] = [];
  }

  faults.sort((a, b) => a.line - b.line);
  draft.always ||= faults.some(selects);
  const shown = faults.slice(0, MAX_PROBLEMS);
  const problemsWith = (consequence: (fault: Fault) => string): Problem[] =>
    shown.map((one) => ({ file, line: one.line, message: [one.message, consequence(one)].filter(Boolean).join(" ") }));
  if (!draft.always && draft.when === null && draft.paths.length === 0 && draft.everyMs === null) {
    // Where a label tried to say when the cycle applies, its own warning tells of the skip.
    const cause = shown.find(({ about, line }) => about === "Every" || line === lineOf("When"));
    const problems = problemsWith((fault) => (fault === cause ? SKIPPED : ""));
    return { cycle: null, problems: cause ? problems : [{ file, line: 1, message: NO_WHEN }, ...problems] };
  }
  // What could not be automated goes on the checklist, so that it is never a pass.
  const leftOver = faults
    .filter(losesCheck)
    .map(({ line }) => `What line ${line} of this cycle asks for holds (it could not be automated)`);

  const automated = draft.run.length > 0 || draft.checks.length > 0;
  let hash: string | undefined;
  const cycle: Cycle = {
    id,
    title: withoutMarks(prose.find((line) => line.kind === "heading" && line.text)?.text ?? "") || id,
    file,
    text,
    // On demand, so that `select` without a model does not load node:crypto.
    get hash() {
      return (hash ??= digest(id, text));
    },
    kind: automated ? "automated" : "manual",
    ...draft,
    jobs: [],
    required: draft.required ?? true,
    retries: draft.retries ?? 0,
    timeoutMs: draft.timeoutMs ?? DEFAULT_TIMEOUT,
    checklist: [...boxesOf(lines).map((box) => box.text), ...(automated ? leftOver.slice(0, MAX_PROBLEMS) : [])],
  };
  return { cycle, problems: problemsWith(consequenceOf) };
}
