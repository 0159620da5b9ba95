// The GraphQL objects that several queries share, and what we make of them.

import type * as q from "../../../generated/queries.ts";
import { isOurs } from "../../gate/pull/markers.ts";
import { type Actor, COLUMNS, type Comment, LABELS, type LabelEvent } from "../../gate/pull/pull.ts";

/** GraphQL leaves out the `[bot]` that REST shows. A deleted account is null, and may decide nothing. */
export function toActor(node: q.Actor | null): Actor {
  if (!node) return { login: "ghost", bot: false };
  const bot = node.__typename === "Bot";
  return { login: bot ? `${node.login.replace(/\[bot\]$/, "")}[bot]` : node.login, bot };
}

/** 0 if there is none. */
export const timeOf = (time?: string | null): number => Date.parse(time ?? "") || 0;

export const toLabelEvent = ({ id, createdAt, actor, label }: q.Labelled): LabelEvent => ({
  id,
  at: Date.parse(createdAt),
  actor: toActor(actor),
  label: label.name.toLowerCase(),
});

/** A null editor is a deleted account, but may also be a bot that edited its own comment. `readPull` asks which. */
export const isUnsure = ({ lastEditedAt, editor, author }: q.Written): boolean =>
  lastEditedAt !== null && !editor && author?.__typename === "Bot";

export const toComment = (node: q.Comment, place: Comment["place"]): Comment => ({
  id: String(node.fullDatabaseId),
  place,
  nodeId: node.id,
  url: node.url,
  author: toActor(node.author),
  body: node.body,
  createdAt: Date.parse(node.createdAt),
  changedAt: Math.max(...[node.createdAt, node.publishedAt, node.lastEditedAt].map(timeOf)),
  editor: node.lastEditedAt === null ? null : toActor(node.editor ?? (isUnsure(node) ? node.author : null)).login,
  acknowledged:
    node.reactionGroups?.some(({ content, viewerHasReacted }) => content === "THUMBS_UP" && viewerHasReacted) ?? false,
});

/**
 * With a person's token we are not the gate, and must work out who is. Anyone can paste a record, and so can an agent's
 * bot, so moving the column's label is the surest sign. This serves display only.
 */
export function guessIdentity(comments: Comment[], labelEvents: LabelEvent[]): string {
  const movers = labelEvents.filter(({ label }) => COLUMNS.some((c) => LABELS[c] === label)).map(({ actor }) => actor);
  const writers = comments
    .filter((comment) => isOurs(comment, comment.author.login, "record"))
    .map(({ author }) => author);
  const gate =
    movers.findLast(({ bot }) => bot) ??
    writers.findLast(({ bot, login }) => bot || movers.some((mover) => mover.login === login));
  return gate?.login ?? "github-actions[bot]";
}
