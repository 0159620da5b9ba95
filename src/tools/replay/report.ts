import type { Cycle } from "../../rules/cycles/cycle.ts";
import type { Selection, Usage } from "../../select/selection.ts";
import type { CommitOutcome, Replayed } from "./replay-commit.ts";

export type ReplayedCommit = CommitOutcome & { commit: string; subject: string };

export interface CycleHistory {
  id: string;
  title: string;
  /** On how many commits it would have run, and by which rule. */
  selected: number;
  by: Partial<Record<Selection["by"], number>>;
  /** Set if it ran on every commit or on none, unless its own file asks for just that. */
  fires: "always" | "never" | null;
  disagreements: ({ commit: string } & NonNullable<Replayed["disagreement"]>)[];
}

export interface ReplayReport {
  cycles: CycleHistory[];
  commits: { commit: string; subject: string; selections: Replayed[] }[];
  warnings: string[];
  usage: Usage;
}

export function reportReplay(cycles: Cycle[], commits: ReplayedCommit[], warnings: string[]): ReplayReport {
  const total = (key: keyof Usage) => commits.reduce((sum, { usage }) => sum + usage[key], 0);
  return {
    cycles: cycles.map((cycle) => historyOf(cycle, commits)),
    commits: commits.map(({ commit, subject, selections }) => ({ commit, subject, selections })),
    warnings: [...new Set([...warnings, ...commits.flatMap((commit) => commit.warnings)])],
    usage: {
      requests: total("requests"),
      inputTokens: total("inputTokens"),
      outputTokens: total("outputTokens"),
      ms: total("ms"),
    },
  };
}

function historyOf(cycle: Cycle, commits: ReplayedCommit[]): CycleHistory {
  const { id, title } = cycle;
  const own = commits.flatMap(({ commit, selections }) =>
    selections.filter((selection) => selection.id === id).map((selection) => ({ commit, ...selection })),
  );
  const runs = own.filter(({ selected }) => selected);
  const by: CycleHistory["by"] = {};
  for (const run of runs) by[run.by] = (by[run.by] ?? 0) + 1;

  const onlyScheduled = cycle.when === null && cycle.paths.length === 0;
  let fires: CycleHistory["fires"] = null;
  if (runs.length === own.length && !cycle.always) fires = "always";
  if (runs.length === 0 && !onlyScheduled) fires = "never";
  const disagreements = own.flatMap(({ commit, disagreement }) => (disagreement ? { commit, ...disagreement } : []));
  return { id, title, selected: runs.length, by, fires, disagreements };
}
