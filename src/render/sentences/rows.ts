import { code, plain } from "../../base/text.ts";
import type { Judged } from "../../gate/judge.ts";
import type { KeptSelection } from "../../gate/record/record.ts";
import type { Row } from "../../gate/requirements/rows.ts";
import { whyHeld } from "../../gate/state/selections.ts";
import type { State } from "../../gate/state/state.ts";
import { describeCause, describeDrop, describeSignatures, sinceUrl } from "./checklists.ts";
import { describeResult } from "./results.ts";

export const titleOf = ({ cycle, phase }: Row): string =>
  phase ? `Phase gate: ${phase.phase}` : plain(cycle?.title ?? "The change itself", 80);

export const phaseProblems = ({ phase }: Row): string[] => [
  ...(phase?.problems ?? []),
  ...(phase?.disproved ?? []).map((command) => `The report says that ${code(command)} passed, but it failed here.`),
];

function statusOf({ state, result, waiver, checklist }: Row): string {
  const automated = `${describeResult(result)}${waiver ? `, waived by ${waiver.by}` : ""}`;
  if (state === "advisory") return `${automated} (advisory)`;
  if (!checklist || state === "failed" || state === "running") return automated;
  const dropped = checklist.state === "unsigned" && describeDrop(checklist);
  const signatures = `${describeSignatures(checklist)}${dropped ? `. ${dropped}` : ""}`;
  return result.kind === checklist.state ? signatures : `${automated.replace(/\.$/, "")}; ${signatures}`;
}

export function describeSelection(id: string, selection: KeptSelection | undefined, state: State): string {
  if (selection?.by !== "forced") return selection?.reason ?? "";
  const forced = state.record.forced.find((forced) => forced.id === id);
  if (forced) return `Asked for by ${forced.by}`;
  return whyHeld(id, state) === "failed" ? "It failed earlier on this pull request." : "Its job had already started.";
}

function reasonOf({ id, selection, checklist, phase }: Row, state: State): string {
  if (phase) return "Required by `flow.enforce`";
  if (!checklist || "cycle" in checklist.about) return describeSelection(id, selection, state);
  const causes = checklist.about.causes.map((cause) => describeCause(cause)[0]);
  return causes.slice(0, 3).join(" ") + (causes.length > 3 ? ` And ${causes.length - 3} more.` : "");
}

export type RowWords = ReturnType<typeof describeRows>[number];

/** The rows as people read them. `status` follows `title` in a sentence. */
export const describeRows = ({ verdict, state }: Judged) =>
  verdict.rows.map((row) => ({
    id: row.id,
    title: titleOf(row),
    state: row.state,
    status: statusOf(row),
    by: row.selection?.by ?? null,
    reason: reasonOf(row, state),
    url: row.result.url,
    result: row.result,
    evidence: row.result.evidence,
    since: row.checklist && sinceUrl(row.checklist, state.pull),
    output: row.result.kind === "phase-failed" ? phaseProblems(row).join("\n") : row.result.output,
  }));
