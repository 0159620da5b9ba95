import * as q from "../../../generated/queries.ts";
import { COLUMNS, LABELS } from "../../gate/pull/pull.ts";
import { openRecord } from "../../gate/record/open-record.ts";
import type { PullRecord } from "../../gate/record/record.ts";
import { type Ask, inPull } from "../api/graphql.ts";
import { toComment, toLabelEvent } from "../api/nodes.ts";

/**
 * The gate's record, in one request, for a job that is not the gate and may not read checks. Anyone can paste a record,
 * so the gate is taken to be the bot that last moved the column's label. Null if it has no unedited record.
 */
export async function readRecord(ask: Ask, number: number): Promise<{ head: string; record: PullRecord | null }> {
  const { headRefOid: head, comments, timelineItems } = await ask(inPull(number, q.summary()));
  const gate = timelineItems.nodes
    .flatMap((item) => ("label" in item ? toLabelEvent(item) : []))
    .findLast(({ actor, label }) => actor.bot && COLUMNS.some((column) => LABELS[column] === label));
  if (!gate) return { head, record: null };
  const written = comments.nodes.map((comment) => toComment(comment, "conversation"));
  const opened = openRecord({ comments: written, identity: gate.actor.login, labelEvents: [], deletions: [], now: 0 });
  return { head, record: opened.trusted ? opened.record : null };
}
