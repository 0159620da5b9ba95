import { digest } from "../../base/digest.ts";
import { matchPaths } from "../../rules/globs/match-paths.ts";

export const CHECK_NAME = "verify-cycles";
const MOST_NAME = 200;

/** GitHub ignores the case of a status's name. */
export const sameCheckName = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

/** A branch or a cycle's id, as part of a status's name: that is short, and takes nothing outside the basic plane. */
export function inCheckName(text: string): string {
  const fit = text.replace(/[\ud800-\udfff]/g, "").slice(0, MOST_NAME);
  return fit === text ? text : `${fit} ${digest(text)}`;
}

export const ownCheckName = (branch: string): string => `${CHECK_NAME} (${inCheckName(branch)})`;

/** A branch that is not listed gets a name of its own, so that its green cannot be carried to a stricter one. */
export function checkName(branch: string, defaultBranch: string, listed: string[]): string {
  // A folder glob would also match `main/x`, which anyone could create with lax rules.
  const matches = (name: string) =>
    /[*?{[]/.test(name) ? matchPaths([name], { narrow: true })(branch) : name === branch;
  const gated = listed.length > 0 ? listed.some(matches) : branch === defaultBranch;
  return gated ? CHECK_NAME : ownCheckName(branch);
}

export const isOwnCheck = (name: string): boolean => /^verify-cycles(( loop)? \(.*\))?$/i.test(name);
