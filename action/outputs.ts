import { info, setOutput, summary, warning } from "@actions/core";
import { messageOf } from "../src/base/problem.ts";
import { safeLine } from "../src/base/terminal-text.ts";
import { renderSummary } from "../src/render/comments/summary.ts";
import { feedbackOf, renderFeedback } from "../src/render/feedback.ts";
import { describeRows } from "../src/render/sentences/rows.ts";
import { describeWarnings } from "../src/render/sentences/warnings.ts";
import type { Work } from "../src/sync/host/door.ts";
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
  const { verdict, unfinished } = reconciled;
  const feedback = feedbackOf(reconciled);
  const rows = describeRows(reconciled);
  setOutput("verdict", feedback.verdict);
  setOutput("column", verdict.column);
  const selected = rows.filter((row) => row.by !== null && row.state !== "skipped");
  setOutput("selected", JSON.stringify(selected.map(({ id }) => id)));
  setOutput("feedback", verdict.state === "failure" ? renderFeedback(feedback) : "");

  for (const { id, status, reason } of rows) info(safeLine(`Cycle ${id} ${status}: ${reason}`));
  for (const text of describeWarnings(reconciled)) warning(safeLine(text));
  if (unfinished) warning(safeLine(`A label or an answer is not written yet. ${messageOf(unfinished)}`));
  info(safeLine(`${feedback.headline}. ${feedback.action}`));
  await writeJobSummary(renderSummary(reconciled));
}
