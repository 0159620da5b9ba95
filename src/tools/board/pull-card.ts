import * as q from "../../../generated/queries.ts";
import { messageOf } from "../../base/problem.ts";
import { isOurs } from "../../gate/pull/markers.ts";
import { COLUMNS, LABELS, sameLogin, shortSha } from "../../gate/pull/pull.ts";
import { openRecord } from "../../gate/record/open-record.ts";
import type { Decision, PullRecord } from "../../gate/record/record.ts";
import { REVIEW } from "../../gate/requirements/review.ts";
import { lapseInRecord, rejectionsIn } from "../../gate/state/in-force.ts";
import { timeInCheck } from "../../gate/waiting.ts";
import { type Ask, inPull } from "../../github/api/graphql.ts";
import { guessIdentity, toActor, toComment, toLabelEvent } from "../../github/api/nodes.ts";
import { describeRefusal } from "../../render/sentences/refusals.ts";
import { JUST_WAIT } from "../../render/sentences/results.ts";
import type { Card, CardCycle, CardDecision } from "./board.ts";
import { evidenceOf } from "./card-evidence.ts";

export const NO_RECORD = { terms: [], iteration: null, msInCheck: null, cycles: [], decisions: [], failures: [] };

export type BoardPull = Awaited<ReturnType<typeof readBoardPull>>;

/** As much of a pull request as its card needs. `identity` is the login that the gate writes as. */
export async function readBoardPull(ask: Ask, number: number, readAt: number) {
  const node = await ask(inPull(number, q.pullCard()));
  const { title, url, isDraft: draft, headRefOid: head } = node;
  const about = { kind: "pull", number, title, url, author: toActor(node.author).login, draft, head } as const;
  const labels = node.labels.nodes.map(({ name }) => name.toLowerCase());
  const labelEvents = node.timelineItems.nodes.filter((item) => "label" in item).map(toLabelEvent);

  for (let page = node.comments; ; ) {
    const read = page.nodes.map((comment) => toComment(comment, "conversation"));
    const identity = guessIdentity(read, labelEvents);
    const summary = read.find((comment) => isOurs(comment, identity, "record"));
    if (summary || !page.pageInfo.hasNextPage) return { about, labels, labelEvents, identity, summary, readAt };
    page = (await ask(inPull(number, q.comments({ after: page.pageInfo.endCursor })))).comments;
  }
}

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

function cycleOf({ id, state }: { id: string; state: string }, record: PullRecord): CardCycle {
  const { selections, runs } = record;
  const selection = selections.find((selection) => selection.id === id);
  const run = state === "skipped" ? undefined : runs.findLast((run) => run.id === id);
  const title = selection?.title || (id === REVIEW ? "The change itself" : id.replace(/^flow:/, "Phase gate: "));
  const { detail = null, output = null, url = null } = run ?? {};
  const evidence = state === "skipped" ? undefined : evidenceOf(id, run, record);
  return { id, title, state, reason: selection?.reason ?? "", detail, output, url, at: null, evidence };
}

function decisionOf(decision: Decision, record: PullRecord): CardDecision {
  const { kind, source, by, text = "", iteration = null, from: restartFrom = null } = decision;
  const refused = decision.refused ? describeRefusal(decision.refused, kind) : null;
  const outdated = !decision.refused && lapseInRecord(decision, record) !== null;
  const head = record.shown.findLast(({ change }) => change === decision.change)?.head ?? null;
  const at = new Date(decision.at).toJSON();
  return { kind, source, by, at, text, head, iteration, restartFrom, refused, outdated };
}

/** The viewer's own rejection is no news to them, and nor is the review that it calls for. */
function termsOf(record: PullRecord, viewer: string): string[] {
  const { branch, checklists = [] } = record.shown.at(-1) ?? {};
  const rejections = rejectionsIn(record).filter((rejection) => lapseInRecord(rejection, record) === null);
  const others = rejections.filter(({ by }) => !sameLogin(by, viewer));
  const offered = checklists.filter(({ id }) => id !== REVIEW || others.length === rejections.length);
  return [...offered.map(({ id, stamp }) => `${branch} ${id} ${stamp}`), ...others.map(({ id }) => id)];
}

/** With no verdict to read, the label is all that there is. Of several, the one furthest from Done is believed. */
function fromLabels({ about, labels, summary }: BoardPull, problem: string | null): Card {
  const column = COLUMNS.find((column) => labels.includes(LABELS[column]));
  return {
    ...about,
    column: column ?? "doing",
    headline: column ? `Labelled \`${LABELS[column]}\`` : "The gate has not judged this yet",
    action: "Comment `/verify` on it, and the gate looks again.",
    problem: column || summary ? problem : null,
    waitsForApproval: column === "check",
    ...NO_RECORD,
  };
}

/** The board repeats what the gate last said. It judges nothing itself. */
export function pullCard(pull: BoardPull, now: number, viewer: string): Card {
  const record = recordOf(pull, now);
  if (typeof record === "string") return fromLabels(pull, record);
  if (!record.verdict) return fromLabels(pull, null);

  const { column, headline, action, iteration, rows } = record.verdict;
  const card: Card = {
    ...pull.about,
    column,
    headline,
    action,
    problem: null,
    waitsForApproval: column === "check" && rows.some(({ state }) => state === "waiting"),
    terms: termsOf(record, viewer),
    iteration,
    msInCheck: record.stays.length > 0 ? timeInCheck(record, now) : null,
    cycles: rows.map((row) => cycleOf(row, record)),
    decisions: record.decisions.map((decision) => decisionOf(decision, record)),
    failures: record.rounds.flatMap(({ failed }) => failed),
  };
  if (!record.facts || record.facts.head === card.head) return card;
  // That verdict was for another commit, and must neither show as Done nor invite an approval.
  const unjudged = `The gate has not judged \`${shortSha(pull.about.head)}\` yet`;
  return { ...card, column: "doing", headline: unjudged, action: JUST_WAIT, waitsForApproval: false, cycles: [] };
}
