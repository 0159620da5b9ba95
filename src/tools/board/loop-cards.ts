import * as q from "../../../generated/queries.ts";
import { sourceOf } from "../../gate/commands/requests.ts";
import { LOOP_LABEL } from "../../gate/loop/loop.ts";
import { afterMarker, isOurs, readMarker } from "../../gate/pull/markers.ts";
import type { GitHub } from "../../github/api/client.ts";
import { allNodes, batched } from "../../github/api/graphql.ts";
import { toActor, toComment } from "../../github/api/nodes.ts";
import type { Card, CardDecision } from "./board.ts";
import { NO_RECORD } from "./pull-card.ts";
import { asSentence } from "./read-checklists.ts";

/** An approval that counts closes the issue, so an open one can only hold refusals. */
function refusalsIn({ comments, author }: q.LoopCard): CardDecision[] {
  const all = comments.nodes.map((node) => toComment(node, "conversation"));
  return all.flatMap((reply) => {
    const key = isOurs(reply, toActor(author).login, "notice") ? readMarker(reply.body).key : null;
    const command = all.find((comment) => sourceOf(comment) === key);
    if (!command) return [];
    return {
      kind: "approve",
      source: sourceOf(command),
      by: command.author.login,
      at: new Date(command.createdAt).toJSON(),
      text: "",
      iteration: null,
      restartFrom: null,
      refused: asSentence(afterMarker(reply.body)).replace(/^(@\S+ )?(That did not count\. )?/, ""),
      outdated: false,
    };
  });
}

function loopCard(issue: q.LoopCard): Card {
  const { number, title, url, body } = issue;
  const { id, manual } = body.startsWith("<!-- verify-cycles:loop ") ? readMarker(body) : { id: null, manual: null };
  const standing =
    manual === true
      ? { headline: "Due for a person to check", action: "Work through the checklist, then approve to close it." }
      : { headline: "Failed on the default branch", action: "Fix it there. This closes when the cycle next passes." };
  const output = /^(`{3,})text\n([\s\S]*?)\n\1$/m.exec(body)?.[2] ?? null;
  const failed = { id: String(id), title: String(id), state: "failed", reason: "", detail: null, output, url: null };
  const unreadable = { headline: `Labelled \`${LOOP_LABEL}\``, action: "Read the issue on GitHub." };
  return {
    kind: "loop",
    number,
    title,
    url,
    author: toActor(issue.author).login,
    draft: false,
    head: null,
    column: "todo",
    ...(typeof id === "string" ? standing : unreadable),
    problem: typeof id === "string" ? null : "The issue does not say which cycle it is for.",
    waitsForApproval: manual === true,
    ...NO_RECORD,
    cycles: manual === false ? [failed] : [],
    decisions: refusalsIn(issue),
  };
}

export async function readLoopCards(github: GitHub): Promise<Card[]> {
  const issues = await allNodes((cursor) => batched(github)(q.loopCards({ label: LOOP_LABEL, ...cursor })));
  return issues.map(loopCard);
}
