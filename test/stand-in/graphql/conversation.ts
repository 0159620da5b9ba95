import { Violation } from "../refusal.ts";
import { nodeId } from "../shapes.ts";

const REACTIONS = ["THUMBS_UP", "THUMBS_DOWN", "LAUGH", "HOORAY", "CONFUSED", "HEART", "ROCKET", "EYES"];

export function userNode(github, name) {
  const { login, id, type } = github.account(name);
  const url = `${github.url}/${login}`;
  return { __typename: "User", id: nodeId(type, id), databaseId: id, login, url, avatarUrl: `${url}.png` };
}

/** Unlike REST, GraphQL names a bot without its "[bot]". */
export function actorNode(github, name) {
  if (!name || github.account(name).isDeleted) return null;
  const { login, type } = github.account(name);
  return { ...userNode(github, name), __typename: type, login: login.replace(/\[bot\]$/, "") };
}

export function identity(type, id) {
  return { __typename: type, id: nodeId(type, id), databaseId: id, fullDatabaseId: String(id) };
}

/** What an issue's own text has in common with a comment. */
export function writingFields(github, { body, url, author, editor, createdAt, updatedAt, lastEditedAt, edits = [] }) {
  const { hidesBotEditor, hidesBotEdits } = github.quirks;
  const named = (login, hidesBots) => (hidesBots && login?.endsWith("[bot]") ? null : actorNode(github, login));
  // Newest first. Once there is an edit, the history starts with the writing itself.
  const history = edits.length > 0 ? [{ by: author, at: createdAt }, ...edits].reverse() : [];
  return {
    body,
    url,
    createdAt,
    updatedAt,
    lastEditedAt,
    publishedAt: createdAt,
    author: () => actorNode(github, author),
    editor: () => named(editor, hidesBotEditor),
    userContentEdits: () => history.map(({ by, at }) => ({ editedAt: at, editor: named(by, hidesBotEdits) })),
    viewerDidAuthor: (_, caller) => caller.login === author,
  };
}

export function commentNode(comment) {
  const { type, id, issue, reactions, commit } = comment;
  const group = (content) => ({
    content,
    viewerHasReacted: (_, caller) => reactions.some((each) => each.content === content && each.by === caller.login),
    reactors: () => reactions.filter((each) => each.content === content).map(({ by }) => actorNode(issue.github, by)),
  });
  const common = {
    ...identity(type, id),
    ...writingFields(issue.github, comment),
    isMinimized: false,
    reactionGroups: () => REACTIONS.map(group),
  };
  if (type === "PullRequestReview") {
    return { ...common, state: comment.state, submittedAt: comment.createdAt, commit: { oid: commit } };
  }
  if (type === "IssueComment") return common;
  const commits = { commit: { oid: issue.head }, originalCommit: { oid: commit } };
  const replyTo = () => (comment.inThread[0] === comment ? null : commentNode(comment.inThread[0]));
  return { ...common, ...commits, replyTo, path: comment.path, state: "SUBMITTED" };
}

export function threadNodes(pull) {
  return [...Map.groupBy(pull.reviewComments, (comment) => comment.thread)].map(([thread, comments]) => ({
    ...identity("PullRequestReviewThread", thread.id),
    path: thread.path,
    isResolved: thread.isResolved,
    subjectType: "FILE",
    comments: () => comments.map(commentNode),
  }));
}

export const labelNode = ({ id, ...label }) => ({ ...identity("Label", id), ...label });

export function timelineNodes({ github, timeline, comments }, { itemTypes, since }) {
  if (!itemTypes) throw new Violation("a timeline without itemTypes is not modelled");
  const wanted = itemTypes.map((name) => name.replaceAll("_", "").toLowerCase());
  const nodes = [...timeline, ...comments]
    .filter(({ type, createdAt }) => wanted.includes(type.toLowerCase()) && !(createdAt < since))
    .sort((a, b) => a.id - b.id)
    .map((item) => (item.type === "IssueComment" ? commentNode(item) : eventNode(github, item)));
  // `totalCount` ignores `itemTypes`.
  return Object.assign(nodes, { unfilteredCount: timeline.length + comments.length });
}

function eventNode(github, { id, type, actor, label, deletedCommentAuthor, before, after, review, ...fields }) {
  return {
    ...identity(type, id),
    ...fields,
    actor: actorNode(github, actor),
    label: () => labelNode(label),
    review: () => commentNode(review),
    deletedCommentAuthor: actorNode(github, deletedCommentAuthor),
    beforeCommit: { oid: before },
    afterCommit: { oid: after },
  };
}
