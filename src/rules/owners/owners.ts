import { isOwnersWord } from "../cycles/values.ts";

/** GitHub uses the first of these that exists. */
export const OWNERS_FILES = [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"];

/** Stands where no owner can be named, since an empty list of approvers means anyone. No login has this form. */
export const NO_OWNER = "(no code owner)";

export interface CodeOwners {
  file: string;
  /** Users and teams have no leading @. `others` are e-mail addresses, and words that name nobody. */
  lines: { pattern: string; owners: string[]; others: string[] }[];
  /** The line that decides for a path. */
  lineFor(path: string): CodeOwners["lines"][number] | undefined;
}

/** The approvers, with these owners in place of the word. */
export function withOwners(approvers: string[], owners: string[]): string[] {
  const names = [...new Set([...owners, ...approvers.filter((name) => !isOwnersWord(name))])];
  return names.length > 0 ? names : [NO_OWNER];
}
