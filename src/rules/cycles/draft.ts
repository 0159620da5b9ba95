import { describeDuration, HOUR, parseDuration } from "../../base/duration.ts";
import { withoutMarks } from "../../base/markdown/fields.ts";
import { type Fault, holdsCommand, type LabelName } from "./cycle.ts";
import type { Label } from "./labels.ts";
import { USE_CHECK } from "./near-misses.ts";
import {
  APPROVER,
  isOwnersWord,
  isPlaceholder,
  readApprovers,
  readChecks,
  readCommand,
  readGlobs,
  readPeriod,
  withoutRemark,
} from "./values.ts";

/** GitHub ends a job on its own runners after this long. */
const LONGEST_JOB = 6 * HOUR;
const MOST_RETRIES = 5;

/** A cycle while it is being read. */
export const emptyDraft = () => ({
  when: null as string | null,
  always: false,
  run: [] as string[],
  paths: [] as string[],
  checks: [] as string[],
  local: [] as string[],
  required: null as boolean | null,
  retries: null as number | null,
  approvers: [] as string[],
  everyMs: null as number | null,
  timeoutMs: null as number | null,
  report: [] as string[],
  show: [] as string[],
  preview: null as string | null,
  failsBefore: [] as string[],
});
type Draft = ReturnType<typeof emptyDraft> & { codeowners?: true };

function takeCommands(name: LabelName, commands: string[], values: string[]): string | undefined {
  const read = values.map((value) => readCommand(value, name));
  for (const one of read) if ("command" in one) commands.push(one.command);
  return read.find((one) => "fault" in one)?.fault;
}

function takeGlobs(name: LabelName, globs: string[], values: string[]): string | undefined {
  const read = values.flatMap(readGlobs);
  for (const glob of read) globs.push(glob);
  return read.length > 0 ? undefined : `"${name}:" has no glob. Write one after it, or remove the line.`;
}

/** Each gives what is wrong with the label's values, if anything. */
const READERS: Record<LabelName, (draft: Draft, values: string[]) => string | undefined> = {
  When(draft, values) {
    const when = values.join("; ").replaceAll(":; ", ": ").replace(/\s+/g, " ");
    draft.always ||= /^always[.!]?$/i.test(withoutMarks(values[0] ?? ""));
    draft.when = draft.when ? `${draft.when}; ${when}` : when;
    return undefined;
  },
  Run: (draft, values) => takeCommands("Run", draft.run, values),
  Local: (draft, values) => takeCommands("Local", draft.local, values),
  Paths: (draft, values) => takeGlobs("Paths", draft.paths, values),
  Report: (draft, values) => takeGlobs("Report", draft.report, values),
  Show: (draft, values) => takeGlobs("Show", draft.show, values),
  "Fails-before": (draft, values) => takeGlobs("Fails-before", draft.failsBefore, values),
  Preview(draft, values) {
    const [name = null, ...more] = values.flatMap(readChecks);
    const isSecond = draft.preview !== null || more.length > 0;
    draft.preview ??= name;
    return isSecond ? 'There is more than one "Preview:", and the first applies. Keep one.' : undefined;
  },
  Timeout(draft, values) {
    const text = withoutMarks(values.join(" "));
    const ms = text.length > 100 ? null : parseDuration(text);
    if (ms === null) return `"${text}" is not a duration. Write it as 90s or 20 min. The default of 30 min applies.`;
    if (draft.timeoutMs !== null) return 'There is more than one "Timeout:", and the first applies. Keep one.';
    draft.timeoutMs = Math.min(ms, LONGEST_JOB);
    const most = describeDuration(LONGEST_JOB);
    return ms > LONGEST_JOB ? `GitHub ends a job after ${most}, so that applies. Write ${most} or less.` : undefined;
  },
  Check(draft, values) {
    for (const name of values.flatMap(readChecks)) if (!draft.checks.includes(name)) draft.checks.push(name);
    return undefined;
  },
  Required(draft, values) {
    const text = withoutMarks(withoutRemark(values.join(" ")));
    const isNo = /^(?:no|false|off)\.?$/i.test(text);
    const conflicts = draft.required === isNo;
    draft.required ||= !isNo;
    if (conflicts) return 'The "Required:" lines disagree, so this cycle is required. Keep one.';
    if (isNo || /^(?:yes|true|on)\.?$/i.test(text)) return undefined;
    return `"Required: ${text}" cannot be read, so this cycle is required. Write yes or no.`;
  },
  Retries(draft, values) {
    const text = withoutMarks(withoutRemark(values.join(" ")));
    const count = /^(\d{1,9})(?: times?)?\.?$/i.exec(text)?.[1];
    if (count === undefined)
      return `"Retries: ${text}" cannot be read, so nothing is run again. Write a number, such as 2.`;
    if (draft.retries !== null) return 'There is more than one "Retries:", and the first applies. Keep one.';
    draft.retries = Math.min(Number(count), MOST_RETRIES);
    return Number(count) > MOST_RETRIES
      ? `The limit is ${MOST_RETRIES} retries, so that applies. Write ${MOST_RETRIES} or less.`
      : undefined;
  },
  Approvers(draft, values) {
    const names = values.flatMap(readApprovers);
    // A name that cannot be read stays, and matches nobody: dropping it could open the checklist to everyone.
    for (const name of names) draft.approvers.push(name.replace(/^@/, ""));
    if (names.some(isOwnersWord)) draft.codeowners = true;
    const odd = names.find((name) => !APPROVER.test(name));
    return odd && `"${odd}" is not a GitHub user or team. Write @login or @org/team.`;
  },
  Every(draft, values) {
    const text = withoutMarks(values.join(" "));
    const ms = text.length > 100 ? null : readPeriod(text);
    if (ms === null) return `"Every: ${text}" cannot be read, so it schedules nothing. Write it as 7 days or 12 h.`;
    if (draft.everyMs !== null) return 'There is more than one "Every:", and the first applies. Keep one.';
    draft.everyMs = ms;
    return undefined;
  },
};

/** Takes a label into the draft, and returns what is wrong with it. */
export function take(draft: Draft, { name, line, values }: Label, damaged: boolean): Fault[] {
  const fault = (message: string) => [{ line, message, about: name }];
  const text = values.join("");
  if (text === "") return fault(`"${name}:" is empty. Write its value after it, or remove the line.`);
  if (values.some(isPlaceholder)) {
    const message = `"${name}:" holds a placeholder. Write the real value, or remove the line.`;
    // It is how `new` leaves a cycle that is not ready, so it says nothing, and leaves nothing in doubt.
    return name === "When" && values.length === 1 ? [{ line, message }] : fault(message);
  }
  if (damaged && (holdsCommand(name) || name === "Check") && text.includes("\uFFFD")) {
    return fault(`"${name}:" has lost characters, since the file is not UTF-8.`);
  }
  const message = READERS[name](draft, values);
  if (message) return fault(message);
  if (values.includes(""))
    return fault(`An item of "${name}:" is empty, or is not text. Remove it, or put it in quotes.`);
  if (!holdsCommand(name) || !text.includes("${{")) return [];
  return [{ line, message: `\${{ … }} is not filled in here, as it is in a workflow. ${USE_CHECK}` }];
}
