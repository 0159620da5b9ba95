import { counted } from "../../base/text.ts";
import { describeUsage } from "../../local/report-lines.ts";
import { type Line } from "../../render/terminal.ts";
import type { ReplayReport } from "./replay.ts";

type CycleHistory = ReplayReport["cycles"][number];

const MAX_EXAMPLES = 5;

export function replayLines(report: ReplayReport): Line[] {
  const lines = report.cycles.flatMap((cycle) => cycleLines(cycle, report));
  const runs = report.cycles.reduce((sum, { selected }) => sum + selected, 0);
  const possible = report.cycles.length * report.commits.length;
  lines.push([
    `In all, ${runs} of ${counted(possible, "possible run")} over ${counted(report.commits.length, "commit")}.`,
  ]);
  const { all, saved } = report.jobs;
  if (all > 0)
    lines.push([
      `Selection would have saved ${saved} of ${counted(all, "job")}, not counting those that select and report.`,
    ]);
  if (report.usage.requests > 0) lines.push([describeUsage(report.usage), "dim"]);
  return [...lines, ...report.warnings.map((warning): Line => [`Warning: ${warning}`, "yellow"])];
}

function cycleLines(cycle: CycleHistory, { commits }: ReplayReport): Line[] {
  const rules = Object.entries(cycle.by).map(([rule, times]) => `${times} by ${rule}`);
  const why = rules.length > 0 ? ` (${rules.join(", ")})` : "";
  const runs = commits.flatMap(({ commit, subject, selections }) =>
    selections
      .filter(({ id, selected, by }) => id === cycle.id && selected && (by === "model" || by === "paths"))
      .map(({ reason }) => `${commit.slice(0, 7)} ${subject}: ${reason}`),
  );
  const disagreements = (model: string, heading: string): Line[] => {
    const found = cycle.disagreements.filter((disagreement) => disagreement.model === model);
    const items = found.map(({ commit, reason }) => `${commit.slice(0, 7)}: ${reason}`);
    return found.length > 0 ? [[`  ${heading}`, "yellow"], ...examples(items, "    ")] : [];
  };
  return [
    [`${cycle.id}: would have run on ${cycle.selected} of ${counted(commits.length, "commit")}${why}`, "bold"],
    ...examples(runs, "  "),
    ...flagLines(cycle),
    ...disagreements("run", "The model and Paths: disagree. Only the model selected it, so Paths: may be too narrow:"),
    ...disagreements("skip", "The model and Paths: disagree. The model would have skipped, so Paths: may be too wide:"),
    [""],
  ];
}

function flagLines({ fires, by }: CycleHistory): Line[] {
  if (fires === null) return [];
  if (fires === "never")
    return [["  It never fires. Check its When: and Paths:, or look further back with --last.", "yellow"]];
  const advice = by.fallback ? "Fallbacks count as runs: see the warnings." : 'Narrow it, or write "When: always".';
  return [[`  It always fires. ${advice}`, "yellow"]];
}

function examples(items: string[], indent: string): Line[] {
  const lines = items.slice(0, MAX_EXAMPLES).map((item): Line => [indent + item]);
  if (items.length > MAX_EXAMPLES) lines.push([`${indent}and ${items.length - MAX_EXAMPLES} more (see --json)`, "dim"]);
  return lines;
}
