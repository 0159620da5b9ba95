// The GraphQL objects that several queries share: the fields to ask for, their shape, and what we make of them.

import { type Actor, COLUMNS, type Comment, LABELS, type LabelEvent } from "../gate/pull.ts";
import { isOurs } from "../gate/record/markers.ts";

export const ACTOR = "{ __typename login }";
export type ActorNode = { __typename: string; login: string } | null;

/** GraphQL leaves out the `[bot]` that REST shows. A deleted account is null, and may decide nothing. */
export function toActor(node: ActorNode): Actor {
  if (!node) return { login: "ghost", bot: false };
  const bot = node.__typename === "Bot";
  return { login: bot ? `${node.login.replace(/\[bot\]$/, "")}[bot]` : node.login, bot };
}

export const COMMENT = `id fullDatabaseId url body createdAt publishedAt lastEditedAt author ${ACTOR} editor ${ACTOR} reactionGroups { content viewerHasReacted }`;

export interface CommentNode {
  id: string;
  fullDatabaseId: string;
  url: string;
  body: string;
  createdAt: string;
  publishedAt: string | null;
  lastEditedAt: string | null;
  author: ActorNode;
  editor: ActorNode;
  reactionGroups: { content: string; viewerHasReacted: boolean }[] | null;
}

export const toComment = (node: CommentNode, place: Comment["place"]): Comment => ({
  id: String(node.fullDatabaseId),
  place,
  nodeId: node.id,
  url: node.url,
  author: toActor(node.author),
  body: node.body,
  createdAt: Date.parse(node.createdAt),
  changedAt: Math.max(
    ...[node.createdAt, node.publishedAt, node.lastEditedAt].map((time) => Date.parse(time ?? "") || 0),
  ),
  editor: node.lastEditedAt === null ? null : toActor(node.editor).login,
  acknowledged:
    node.reactionGroups?.some(({ content, viewerHasReacted }) => content === "THUMBS_UP" && viewerHasReacted) ?? false,
});

/** With a person's token we are not the gate, and must work out who is. This serves display only. */
export function guessIdentity(comments: Comment[], labelEvents: LabelEvent[]): string {
  const setsColumns = (login: string) =>
    labelEvents.some(({ actor, label }) => actor.login === login && COLUMNS.some((column) => LABELS[column] === label));
  const summary = comments.findLast(
    (comment) =>
      isOurs(comment, comment.author.login, "record") && (comment.author.bot || setsColumns(comment.author.login)),
  );
  return summary?.author.login ?? "github-actions[bot]";
}
