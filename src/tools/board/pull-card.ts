import { messageOf } from "../../base/problem.ts";
import { COLUMNS, LABELS, shortSha } from "../../gate/pull/pull.ts";
import { openRecord } from "../../gate/record/open-record.ts";
import type { Decision, PullRecord } from "../../gate/record/record.ts";
import { REVIEW } from "../../gate/requirements/review.ts";
import { lapseInRecord } from "../../gate/state/in-force.ts";
import { timeInCheck } from "../../gate/waiting.ts";
import { describeRefusal } from "../../render/sentences/refusals.ts";
import { JUST_WAIT } from "../../render/sentences/verdict.ts";
import type { Card, CardCycle, CardDecision } from "./board.ts";
import type { BoardPull } from "./read-pulls.ts";

const REWRITE = "Comment `/verify` on it, and the gate looks again.";

/** The record if the gate would trust it, or else why not. */
function recordOf({ summary, labelEvents, identity }: BoardPull, now: number): PullRecord | string {
  if (!summary) return "Its summary comment is missing.";
  try {
    const { record, trusted } = openRecord({ comments: [summary], labelEvents, deletions: [], identity, now });
    if (trusted) return record;
    const { editor } = summary;
    return editor && editor !== identity ? `Its record was edited by ${editor}.` : "Its record is damaged.";
  } catch (error) {
    return messageOf(error);
  }
}

function cyclesOf({ verdict, selections, runs }: PullRecord): CardCycle[] {
  return (verdict?.rows ?? []).map(({ id, state }) => {
    const selection = selections.find((selection) => selection.id === id);
    const run = state === "skipped" ? undefined : runs.findLast((run) => run.id === id);
    return {
      id,
      title: selection?.title || (id === REVIEW ? "Review" : id.replace(/^flow:/, "Phase gate: ")),
      state,
      reason: selection?.reason ?? "",
      detail: run?.detail ?? null,
      output: run?.output ?? null,
      url: run?.url ?? null,
    };
  });
}

function decisionOf(decision: Decision, record: PullRecord): CardDecision {
  const { kind, source, by, at, text, iteration, from, refused } = decision;
  return {
    kind,
    source,
    by,
    at: new Date(at).toJSON(),
    text: text ?? "",
    iteration: iteration ?? null,
    restartFrom: from ?? null,
    refused: refused ? describeRefusal(refused, kind) : null,
    outdated: !refused && lapseInRecord(decision, record) !== null,
  };
}

/** With no verdict to read, the label is all that there is. Of several, the one furthest from Done is believed. */
function fromLabels({ labels, summary }: BoardPull, problem: string | null) {
  const column = COLUMNS.find((column) => labels.includes(LABELS[column]));
  const unseen = column === undefined && !summary;
  return {
    column: column ?? "doing",
    headline: column ? `Labelled \`${LABELS[column]}\`` : "The gate has not judged this yet",
    action: REWRITE,
    problem: unseen ? null : problem,
    waitsForApproval: column === "check",
    iteration: null,
  };
}

/** The board repeats what the gate last said. It judges nothing itself. */
export function pullCard(pull: BoardPull, now: number): Card {
  const { number, title, url, author, draft, head } = pull;
  const about = { kind: "pull", number, title, url, author, draft, head } as const;
  const record = recordOf(pull, now);
  if (typeof record === "string" || !record.verdict) {
    const standing = fromLabels(pull, typeof record === "string" ? record : null);
    return { ...about, ...standing, msInCheck: null, cycles: [], decisions: [], failures: [] };
  }

  const { column, headline, action, iteration, rows } = record.verdict;
  const card: Card = {
    ...about,
    column,
    headline,
    action,
    problem: null,
    waitsForApproval: column === "check" && rows.some(({ state }) => state === "waiting"),
    iteration,
    msInCheck: record.stays.length > 0 ? timeInCheck(record, now) : null,
    cycles: cyclesOf(record),
    decisions: record.decisions.map((decision) => decisionOf(decision, record)),
    failures: record.rounds.flatMap(({ failed }) => failed),
  };
  if (!record.facts || record.facts.head === head) return card;
  // That verdict was for another commit, and must neither show as Done nor invite an approval.
  return {
    ...card,
    column: "doing",
    headline: `The gate has not judged \`${shortSha(head)}\` yet`,
    action: JUST_WAIT,
    waitsForApproval: false,
    cycles: [],
  };
}
