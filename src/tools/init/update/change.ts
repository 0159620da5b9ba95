import type { Definition } from "../installed.ts";
import type { Patch } from "../patch.ts";
import type { Settings } from "../workflow-text.ts";

/** It is made whole, or not at all. */
export interface Change {
  /** What it does, as in "hear /unapprove". */
  purpose: string;
  patches: Patch[];
  /** Why a person must make it, although the text could be edited. */
  doubt?: string;
}

/** Each looks at a workflow as the earlier ones left it. A change with no patches is not needed. */
export type Upgrade = (workflow: Definition, settings: Settings) => Change;

export const change = (purpose: string, ...patches: (Patch | Patch[] | false)[]): Change => ({
  purpose,
  patches: patches.flat().filter((patch) => patch !== false),
});
