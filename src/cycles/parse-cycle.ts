import { digest } from "../digest.ts";
import { describeDuration, HOUR, MINUTE, parseDuration } from "../duration.ts";
import { boxesOf } from "../markdown/box-lines.ts";
import { plain } from "../markdown/fields.ts";
import type { Document } from "../markdown/lines.ts";
import { mayDelimitBlock, splitLines } from "../markdown/split-lines.ts";
import type { Problem } from "../problem.ts";
import type { Cycle } from "./cycle.ts";
import { readFrontMatter } from "./front-matter.ts";
import { findLabels, type Label, type LabelName } from "./labels.ts";
import { findNearMisses } from "./near-misses.ts";
import { APPROVER, isPlaceholder, readApprovers, readCommand, readGlobs, readPeriod } from "./values.ts";

const DEFAULT_TIMEOUT = 30 * MINUTE;
/** GitHub ends a job on its own runners after this long. */
const LONGEST_JOB = 6 * HOUR;
const MAX_PROBLEMS = 20;
const FOR_A_PERSON = "Until then a person must sign this cycle.";

/** A cycle while it is being read. */
interface Draft extends Pick<Cycle, "when" | "always" | "run" | "paths" | "check" | "approvers" | "everyMs"> {
  timeoutMs: number | null;
  /** What could not be automated. It goes on the checklist, so that it is never a pass. */
  leftOver: string[];
}

/** Takes a label's values into the draft, and returns what is wrong with them. */
type Reader = (draft: Draft, values: string[]) => string | undefined;

const READERS: Record<LabelName, Reader> = {
  When(draft, values) {
    const when = values.join("; ").replaceAll(":; ", ": ").replace(/\s+/g, " ");
    draft.always ||= /^always[.!]?$/i.test(plain(values[0] ?? ""));
    draft.when = draft.when ? `${draft.when}; ${when}` : when;
    return undefined;
  },
  Run(draft, values) {
    const read = values.map(readCommand);
    for (const one of read) if ("command" in one) draft.run.push(one.command);
    return read.find((one) => "fault" in one)?.fault;
  },
  Paths(draft, values) {
    const globs = values.flatMap(readGlobs);
    for (const glob of globs) draft.paths.push(glob);
    const open = globs.find((glob) => glob.split("{").length !== glob.split("}").length);
    return open && `The braces in "${open}" do not pair up. Write them as in src/*.{js,ts}.`;
  },
  Timeout(draft, values) {
    const text = plain(values.join(" "));
    const ms = text.length > 100 ? null : parseDuration(text);
    if (ms === null) return `"${text}" is not a duration. Write it as 90s or 20 min. The default of 30 min applies.`;
    if (draft.timeoutMs !== null) return 'There is more than one "Timeout:", and the first applies. Keep one.';
    draft.timeoutMs = Math.min(ms, LONGEST_JOB);
    const longest = describeDuration(LONGEST_JOB);
    return ms > LONGEST_JOB
      ? `GitHub ends a job after ${longest}, so that applies. Write ${longest} or less.`
      : undefined;
  },
  Check(draft, values) {
    const several = draft.check !== null || values.length > 1;
    draft.check ??= plain(values[0] ?? "");
    return several ? 'A cycle takes one "Check:". Write a cycle for each check.' : undefined;
  },
  Approvers(draft, values) {
    const names = values.flatMap(readApprovers);
    // A name that cannot be read stays, and matches nobody: dropping it could open the checklist to everyone.
    for (const name of names) draft.approvers.push(name.replace(/^@/, ""));
    const odd = names.find((name) => !APPROVER.test(name));
    return odd && `"${odd}" is not a GitHub user or team. Write @login or @org/team.`;
  },
  Every(draft, values) {
    const text = plain(values.join(" "));
    const ms = text.length > 100 ? null : readPeriod(text);
    if (ms === null) return `"Every: ${text}" cannot be read, so it schedules nothing. Write it as 7 days or 12 h.`;
    if (draft.everyMs !== null) return 'There is more than one "Every:", and the first applies. Keep one.';
    draft.everyMs = ms;
    return undefined;
  },
};

function take(draft: Draft, { name, values }: Label): string | undefined {
  if (values.join("") === "") return `"${name}:" is empty. Write its value after it, or remove the line.`;
  if (values.some(isPlaceholder)) return `"${name}:" holds a placeholder. Write the real value, or remove the line.`;
  return READERS[name](draft, values);
}

async function readBody(body: string): Promise<Document> {
  // Colours and padding that came along from a terminal must not hide a label.
  // oxlint-disable-next-line no-control-regex
  const text = body.replace(/\u001b\[[\d;]*m|\0/g, "");
  // Most cycles have no fence or comment, and need not wait for the markdown parser to load.
  if (!text.split("\n").some(mayDelimitBlock)) return { lines: splitLines(text, []) };
  return (await import("../markdown/lines.ts")).readLines(text);
}

/** The cycle is null if nothing says when it applies. */
export async function parseCycle(
  id: string,
  file: string,
  text: string,
): Promise<{ cycle: Cycle | null; problems: Problem[] }> {
  const front = await readFrontMatter(text);
  const { lines, unclosed } = await readBody(front.body);
  const { labels, prose } = findLabels(lines);
  const draft: Draft = {
    when: null,
    always: false,
    run: [],
    paths: [],
    check: null,
    approvers: [],
    everyMs: null,
    timeoutMs: null,
    leftOver: [],
  };
  const problems: Problem[] = [];
  const warn = (line: number, message: string, about?: LabelName) => {
    const losesCheck = about === "Run" || about === "Check";
    if (losesCheck) draft.leftOver.push(`What line ${line} of this cycle asks for holds (it could not be automated)`);
    problems.push({ file, line, message: losesCheck ? `${message} ${FOR_A_PERSON}` : message });
  };

  if (front.invalid) warn(front.invalid.line, `The front matter is not valid YAML: ${front.invalid.message}`);
  const all = [...front.labels, ...labels];
  for (const label of all) {
    const fault = take(draft, label);
    if (fault) warn(label.line, fault, label.name);
  }
  for (const { line, message, meant } of [...front.nearMisses, ...findNearMisses(prose, all)])
    warn(line, message, meant);
  if (unclosed) {
    const hides = /^[^\w\n]*(?:run|check)\b|\[ \]/im.test(unclosed.code) ? "Run" : undefined;
    warn(unclosed.first, `This ${unclosed.kind} never ends, so it hides the rest of the file. Close it.`, hides);
  }
  if (draft.check !== null && draft.run.length > 0) {
    const line = all.find(({ name }) => name === "Check")?.line ?? 1;
    warn(line, '"Check:" stands in place of "Run:", and here there are both. Write a cycle for each.', "Check");
    draft.check = null;
  }

  problems.sort((a, b) => a.line - b.line).splice(MAX_PROBLEMS);
  if (draft.when === null && draft.paths.length === 0 && draft.everyMs === null) {
    const message = 'No "When:" line, so this cycle is skipped. Add "When:", "Paths:" or "Every:".';
    const causes = problems.map((problem) => ({
      ...problem,
      message: problem.message.replace(` ${FOR_A_PERSON}`, ""),
    }));
    return { cycle: null, problems: [...causes, { file, line: 1, message }] };
  }

  const { leftOver, timeoutMs, ...settings } = draft;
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
    ...settings,
    timeoutMs: timeoutMs ?? DEFAULT_TIMEOUT,
    checklist: [...boxesOf(lines).map((box) => box.text), ...(automated ? leftOver.slice(0, MAX_PROBLEMS) : [])],
  };
  return { cycle, problems };
}
