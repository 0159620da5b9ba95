import { info, setOutput, summary, warning } from "@actions/core";
import { messageOf } from "../src/base/problem.ts";
import { safeLine } from "../src/base/terminal-text.ts";
import { feedbackOf, renderFeedback } from "../src/render/feedback.ts";
import { renderSummary } from "../src/render/summary.ts";
import type { Work } from "../src/sync/host.ts";
import type { Reconciled } from "../src/sync/reconcile.ts";

export function outputWork({ jobs, head, rules }: Omit<Work, "pull">): void {
  setOutput("cycles", JSON.stringify(jobs));
  setOutput("head", head);
  setOutput("rules", rules);
}

export async function writeJobSummary(markdown: string): Promise<void> {
  if (process.env.GITHUB_STEP_SUMMARY) await summary.addRaw(markdown, true).write();
}

export async function outputVerdict(reconciled: Reconciled): Promise<void> {
  const { verdict, state, unfinished } = reconciled;
  const feedback = feedbackOf(reconciled);
  setOutput("verdict", verdict.code);
  setOutput("column", verdict.column);
  setOutput(
    "selected",
    JSON.stringify(verdict.rows.filter((row) => row.by !== null && row.state !== "skipped").map(({ id }) => id)),
  );
  setOutput("feedback", verdict.state === "failure" ? renderFeedback(feedback) : "");

  for (const { id, status, reason } of verdict.rows) info(safeLine(`Cycle ${id} ${status}: ${reason}`));
  for (const text of verdict.warnings) warning(safeLine(text));
  if (unfinished) warning(safeLine(`A label or an answer is not written yet. ${messageOf(unfinished)}`));
  info(safeLine(`${verdict.headline}. ${verdict.action}`));
  await writeJobSummary(renderSummary(verdict, state));
}
