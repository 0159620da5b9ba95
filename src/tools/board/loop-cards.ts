import * as q from "../../../generated/queries.ts";
import { sourceOf } from "../../gate/commands/requests.ts";
import { LOOP_LABEL } from "../../gate/loop/loop.ts";
import { afterMarker, isOurs, readMarker } from "../../gate/pull/markers.ts";
import type { GitHub } from "../../github/api/client.ts";
import { allNodes, batched } from "../../github/api/graphql.ts";
import { toActor, toComment } from "../../github/api/nodes.ts";
import type { Card, CardCycle, CardDecision } from "./board.ts";
import { asSentence } from "./details/as-sentence.ts";
import { NO_RECORD } from "./pull-card.ts";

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
      head: null,
      iteration: null,
      restartFrom: null,
      refused: asSentence(afterMarker(reply.body)).replace(/^(@\S+ )?(That did not count\. )?/, ""),
      outdated: false,
    };
  });
}

/** The issue is all that is kept of a failure. Its heading links to the log, and its first paragraph says what to do. */
function failureIn(body: string) {
  const [heading = "", advice = ""] = afterMarker(body)
    .trim()
    .split(/\r?\n\r?\n/);
  const [, linked, url = null] = /^### \S+ \[(.*)\]\((\S+)\)$/.exec(heading) ?? [];
  const said = asSentence(linked ?? heading.replace(/^### \S+ /, ""));
  const detail = /failed \(([^()]*)\)/.exec(said)?.[1] ?? null;
  const output = /^(`{3,})text\r?\n([\s\S]*?)\r?\n\1$/m.exec(body)?.[2];
  return { headline: said, action: asSentence(advice), detail, url, output: output ?? null };
}

const DUE = { headline: "Due for a person to check", action: "Work through the checklist, then approve to close it." };

function loopCard(issue: q.LoopCard): Card {
  const { number, title, url, body } = issue;
  const { id, manual, since } = body.startsWith("<!-- verify-cycles:loop ") ? readMarker(body) : {};
  const { headline, action, ...failure } = failureIn(body);
  const standing = manual === true ? DUE : { headline, action };
  const named = { id: String(id), title: String(id), reason: "" };
  const cycle: CardCycle =
    manual === true
      ? { ...named, state: "waiting", detail: null, output: null, url: null, at: null }
      : { ...named, state: "failed", ...failure, at: new Date(Number(since)).toJSON() };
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
    cycles: typeof id === "string" ? [cycle] : [],
    decisions: refusalsIn(issue),
  };
}

export async function readLoopCards(github: GitHub): Promise<Card[]> {
  const issues = await allNodes((cursor) => batched(github)(q.loopCards({ label: LOOP_LABEL, ...cursor })));
  return issues.map(loopCard);
}
