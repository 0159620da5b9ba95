import { code, counted, plain } from "../../base/text.ts";
import type { Before, Run } from "../../gate/record/record.ts";
import { PROOF_STEP } from "../../gate/requirements/fails-before.ts";
import type { JobStep } from "../../gate/requirements/merge.ts";
import type { Failure, Note } from "../../run/evidence/evidence.ts";

const MOST_NOTES = 3;

function describeNote(note: Note): string {
  switch (note.kind) {
    case "missing":
      return `The commands wrote no file that \`${note.label}:\` matches. Links are not followed.`;
    case "stale":
      return `The files that \`${note.label}:\` matches are from before this run, so they were left out.`;
    case "too-many":
      return `\`${note.label}:\` matches too many files, so some were left out. Narrow it.`;
    case "damaged":
      return `${code(note.file)} is damaged or of another format, so it could not be read whole.`;
    case "too-large":
      return `${code(note.file)} is too large, so it was left out.`;
    case "contradicted":
      return `The report has ${counted(note.count, "failing test")}, but the commands exited with 0, and that decides.`;
  }
}

export const describeNotes = (notes: Note[] = []): string[] => [
  ...notes.slice(0, MOST_NOTES).map(describeNote),
  ...(notes.length > MOST_NOTES ? [`There are ${notes.length - MOST_NOTES} more such notes.`] : []),
];

export const placeOf = ({ file, line }: Failure): string => (file === null ? "" : `${file}${line ? `:${line}` : ""}`);

/** One line for each of the first `most`, as plain text. */
export function failureLines(failures: Failure[], count = failures.length, most = 10): string[] {
  const lines = failures.slice(0, most).map((failure) => {
    const place = placeOf(failure);
    return plain(`${failure.name}${place && ` (${place})`}${failure.message && `: ${failure.message}`}`, 500);
  });
  return count > lines.length && lines.length > 0 ? [...lines, `And ${count - lines.length} more.`] : lines;
}

/** As `init` names it. */
export const SHOW_STEP = "Keep the files to show";

const lacks = (step: string) => `the workflow lacks the step "${step}", which \`verify-cycles init --update\` adds`;

export const describeNotKept = (steps: JobStep[] = []): string =>
  steps.length === 0 || steps.some(({ name }) => name === SHOW_STEP)
    ? "The files of `Show:` could not be kept or found. See the job's log."
    : `The files of \`Show:\` were not kept: ${lacks(SHOW_STEP)}. GitHub Enterprise Server cannot keep them.`;

/** Follows "passed, ". */
export function describeBefore({ outcome, how = "" }: Before): string {
  if (outcome === "passed") return "but also without the change";
  const said = how && ` (${code(how)})`;
  return outcome === "failed" ? `and fails without the change${said}` : `but did not finish without the change${said}`;
}

export function describeUnproven({ id, proof, evidence }: Run): string {
  if (evidence?.before?.outcome === "passed") return `${code(id)} also passes with all but its tests as on the base.`;
  return `${code(id)} was not shown to fail without the change${proof === "no-step" ? `: ${lacks(PROOF_STEP)}` : ""}.`;
}
