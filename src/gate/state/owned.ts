// Who owns the files of a change, by the target's CODEOWNERS.

import { clip } from "../../base/text.ts";
import { type Change, changedPaths } from "../../change/change.ts";
import { matchPaths } from "../../rules/globs/match-paths.ts";
import { namesOwners, type Rules } from "../../rules/load-rules.ts";
import type { CodeOwners } from "../../rules/owners/owners.ts";
import type { Facts, Owned } from "../record/record.ts";

export const MOST_OWNER_SETS = 30;

/** One for each set of owners. As on GitHub, a file that has no owner asks for nobody. */
function partsOf(paths: string[], codeOwners: CodeOwners): Owned[] {
  const parts = new Map<string, Owned>();
  for (const path of paths) {
    const { owners = [], others = [] } = codeOwners.lineFor(path) ?? {};
    const key = owners.toSorted().join().toLowerCase();
    if (owners.length + others.length > 0 && !parts.has(key)) parts.set(key, { file: clip(path, 100), owners });
  }
  return [...parts.values()];
}

export function ownedIn({ files, complete }: Pick<Change, "files" | "complete">, rules: Rules): Facts["owned"] {
  const { owners } = rules;
  if (!owners) return undefined;
  const paths = changedPaths(files).sort();
  const all = partsOf(paths, owners);
  if (!complete || all.length > MOST_OWNER_SETS) return { all: null, byPaths: [] };
  const byPaths = rules.cycles.flatMap(({ id, paths: globs }) => {
    const matching = namesOwners(id, rules) ? paths.filter(matchPaths(globs)) : [];
    return matching.length > 0 ? [{ id, parts: partsOf(matching, owners) }] : [];
  });
  return { all, byPaths };
}

export const ownersIn = (facts?: Facts): string[] => facts?.owned?.all?.flatMap(({ owners }) => owners) ?? [];
