// What a cycle's commands leave for a reader. The code under test can write all of it, so it is shown and never believed.

export interface Failure {
  name: string;
  /** From the repository's root. Null if the report names no file that is there. */
  file: string | null;
  line: number | null;
  message: string;
}

/** What could not be read or kept. It changes no result. */
export type Note =
  | { kind: "missing" | "stale" | "too-many"; label: "Report" | "Show" }
  | { kind: "damaged" | "too-large"; file: string }
  /** The commands passed, though the report has failures. */
  | { kind: "contradicted"; count: number };

export interface Reported {
  /** The first of them. */
  failures: Failure[];
  failureCount: number;
  notes: Note[];
}
