import type { Config } from "../config/config.ts";
import type { Cycle } from "../cycles/cycle.ts";
import { matchPaths } from "../cycles/globs.ts";
import { digest } from "../digest.ts";

const CHECK_NAME = "verify-cycles";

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

/** A branch that is not listed gets a name of its own, so that its green cannot be carried to a stricter one. */
export function checkName(branch: string, defaultBranch: string, listed: string[]): string {
  // A folder glob would also match `main/x`, which anyone could create with lax rules.
  const matches = (name: string) => (/[*?{[]/.test(name) ? matchPaths([name])(branch) : name === branch);
  const gated = listed.length > 0 ? listed.some(matches) : branch === defaultBranch;
  return gated ? CHECK_NAME : `${CHECK_NAME} (${branch})`;
}

/** What a signature is given to: this content, under these terms for who may sign and how. */
export function stampOf(content: unknown, config: Config): string {
  const { reviewers: _, ...terms } = config.approval;
  return digest(content, terms);
}
