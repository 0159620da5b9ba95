// Who may sign a checklist on this change. Under `codeowners`, each set of owners needs a signature, as on GitHub.

import { approversOf, namesOwners } from "../../rules/load-rules.ts";
import { withOwners } from "../../rules/owners/owners.ts";
import { sameLogin } from "../pull/pull.ts";
import type { Decision, Owned } from "../record/record.ts";
import type { State } from "../state/state.ts";

/** Files for which one of these approvers must sign. */
export interface Part {
  file: string;
  approvers: string[];
  /** Why no owner is among them. */
  gap?: "unowned" | "unusable" | "too-many";
}

export interface Signers {
  /** Empty means anyone with write permission. */
  approvers: string[];
  /** Empty unless owners sign. */
  parts: Part[];
}

/** Those that match its paths, or else every changed file. A model names one file of many, and the change can steer it. */
function relevantTo(id: string, { facts: { owned }, rules }: State): Owned[] | null {
  if (!owned?.all) return null;
  const isAlways = rules.cycles.some((cycle) => cycle.id === id && cycle.always);
  return (isAlways ? undefined : owned.byPaths.find((one) => one.id === id)?.parts) ?? owned.all;
}

export function signersOf(id: string, state: State): Signers {
  const { rules } = state;
  const named = approversOf(id, rules);
  if (!rules.owners || !namesOwners(id, rules)) return { approvers: named, parts: [] };
  const relevant = relevantTo(id, state);
  const parts: Part[] = relevant?.length
    ? relevant.map(({ file, owners }) => ({
        file,
        approvers: withOwners(named, owners),
        gap: owners.length === 0 ? "unusable" : undefined,
      }))
    : [{ file: "", approvers: withOwners(named, []), gap: relevant ? "unowned" : "too-many" }];
  return { approvers: withOwners(named, relevant?.flatMap(({ owners }) => owners) ?? []), parts };
}

export const isBy = ({ by, teams = [] }: Decision, approvers: string[]): boolean =>
  approvers.some((name) => [by, ...teams].some((one) => sameLogin(one, name)));

/** CODEOWNERS and the relevant files can change under a signature, so it counts only while it is an owner's. */
export const stillCounts = (approval: Decision, { parts }: Signers): boolean =>
  parts.length === 0 || approval.kind !== "approve" || parts.some(({ approvers }) => isBy(approval, approvers));
