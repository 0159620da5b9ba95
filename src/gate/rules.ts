import { digest } from "../base/digest.ts";
import type { Config } from "../rules/config/config.ts";
import type { Cycle } from "../rules/cycles/cycle.ts";
import { matchPaths } from "../rules/globs.ts";

export const CHECK_NAME = "verify-cycles";
const MOST_NAME = 200;

/** What one commit says about how pull requests are judged. */
export interface Rules {
  config: Config;
  cycles: Cycle[];
  /** Paths that cycles were read from through a link. */
  linked: string[];
  /** A broken config, or cycles past a limit. These fail the check. */
  errors: string[];
  /** Malformed cycles. */
  warnings: string[];
}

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
  const matches = (name: string) => (/[*?{[]/.test(name) ? matchPaths([name])(branch) : name === branch);
  const gated = listed.length > 0 ? listed.some(matches) : branch === defaultBranch;
  return gated ? CHECK_NAME : ownCheckName(branch);
}

/** Who may sign a checklist. Empty means anyone with write permission. */
export function approversOf(id: string, { cycles, config }: Rules): string[] {
  const own = cycles.find((cycle) => cycle.id === id)?.approvers ?? [];
  return own.length > 0 ? own : config.approval.approvers;
}

export const teamsIn = ({ cycles, config }: Rules): string[] =>
  [...new Set([...config.approval.approvers, ...cycles.flatMap(({ approvers }) => approvers)])].filter((name) =>
    name.includes("/"),
  );

/** What a signature is given to: this content, under these terms for who may sign and how. */
export function stampOf(content: unknown, config: Config): string {
  const { reviewers: _, ...terms } = config.approval;
  return digest(content, terms);
}
