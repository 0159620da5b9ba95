// The board's page imports this, so it needs no Node.

export interface Version {
  /** As git writes it: 100644, 100755, 120000 (a link) or 160000 (a submodule, whose `blob` is a commit). */
  mode: string;
  blob: string;
}

/** A file before and after a change. Null where it does not exist. */
export interface Ends {
  before: Version | null;
  after: Version | null;
}

/** What to compare. With `earlier`, the diff leaves out what that version of the change already did. */
export interface Comparison extends Ends {
  path: string;
  earlier?: Ends;
}
