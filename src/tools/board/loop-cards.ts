import { sourceOf } from "../../gate/commands/requests.ts";
import { LOOP_LABEL } from "../../gate/loop/loop.ts";
import { afterMarker, isOurs, readMarker } from "../../gate/record/markers.ts";
import type { GitHub } from "../../github/client.ts";
import { allNodes, batched, PAGE_INFO, quoted } from "../../github/graphql.ts";
import { ACTOR, type ActorNode, COMMENT, type CommentNode, toActor, toComment } from "../../github/nodes.ts";
import type { Card, CardDecision } from "./board.ts";
import { asSentence } from "./read-checklists.ts";

interface IssueNode {
  number: number;
  title: string;
  url: string;
  body: string;
  author: ActorNode;
  comments: { nodes: CommentNode[] };
}

const ISSUE = `number title url body author ${ACTOR} comments(last: 10) { nodes { ${COMMENT} } }`;

/** An approval that counts closes the issue, so an open one can only hold refusals. */
function refusalsIn({ comments, author }: IssueNode): CardDecision[] {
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

function loopCard(issue: IssueNode): Card {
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
    iteration: null,
    msInCheck: null,
    cycles: manual === false ? [failed] : [],
    decisions: refusalsIn(issue),
    failures: [],
  };
}

export async function readLoopCards(github: GitHub): Promise<Card[]> {
  const ask = batched(github);
  const issues = await allNodes<IssueNode>(null, (paging) =>
    ask(`issues(${paging}, states: OPEN, labels: [${quoted(LOOP_LABEL)}]) { ${PAGE_INFO} nodes { ${ISSUE} } }`),
  );
  return issues.map(loopCard);
}
