/** Something wrong in a file that a user wrote. The message holds the remedy. */
export interface Problem {
  file: string;
  line: number;
  message: string;
}

/** A problem of no one file has "" for it. */
export const describeProblem = ({ file, line, message }: Problem): string =>
  file === "" ? message : `${file}:${line}: ${message}`;

/** The line where `part` first stands, or else the first. */
export const lineWith = (text: string, part: string): number =>
  text.slice(0, Math.max(0, text.indexOf(part))).split("\n").length;

/** We could not do the work, for a reason that the user can fix. Shown without a stack trace. */
export class UserError extends Error {
  constructor(cause: string, remedy: string) {
    super(`${cause} ${remedy}`);
  }
}

/** A service did not answer as asked. That says nothing about the files that we asked it for. */
export class Outage extends UserError {}

/** Why the model could not decide. Whatever is undecided is then selected. */
export class Doubt extends Error {
  readonly remedy: string;

  constructor(cause: string, remedy: string) {
    super(cause);
    this.remedy = remedy;
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
