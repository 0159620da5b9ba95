import { code, counted, plain } from "../../base/text.ts";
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
