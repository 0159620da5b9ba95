// The verdict in one line, for programs: the last line of `run`, the Action's output, and `verdict` in JSON.

import type { Result } from "../../gate/requirements/result.ts";

export const blockCode = (what: string, why: string): string => `BLOCK:${what}:${why}`;

export const OPEN_CODES = { success: "APPROVED", waiting: "NEEDS_CHECK", pending: "PENDING" } as const;

export function failureCode(id: string, { kind, name = "", detail }: Result): string {
  if (kind === "script-not-found") return blockCode(kind, name);
  if (kind === "check-failed" || kind === "check-skipped") return blockCode(id, kind.replace("-", " "));
  return blockCode(id, kind === "never-ran" ? kind : (detail ?? kind));
}
