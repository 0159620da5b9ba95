import { invalid, limitLength } from "../refusal.ts";
import { issueCommentShape, issueShape, reviewCommentShape, reviewShape, simplePullShape } from "../shapes.ts";

export const BODY_LIMIT = 65_536;

class Comment {
  editor = null;
  lastEditedAt = null;
  edits = [];
  /** `{ content, by }`, with GraphQL's names such as THUMBS_UP. */
  reactions = [];

  constructor(issue, body, author) {
    this.checkBody(body);
    const createdAt = issue.touch();
    Object.assign(this, { issue, body, author, id: issue.github.nextId(), createdAt, updatedAt: createdAt });
  }

  checkBody(body) {
    if (body.trim() === "") throw invalid("Comment", "body", "Body cannot be blank");
    limitLength("Comment", "body", body, BODY_LIMIT);
  }

  edit(body, by = this.author) {
    this.checkBody(body);
    if (body === this.body) return;
    const changes = { body: { from: this.body } };
    const now = this.issue.touch();
    Object.assign(this, {
      body,
      editor: by,
      lastEditedAt: now,
      updatedAt: now,
      edits: [...this.edits, { by, at: now }],
    });
    this.announce("edited", by, { changes });
  }

  /** Clicks the first empty box whose line has `text`, or every one. To GitHub that is an edit. */
  tick(text, by = "reviewer") {
    const lines = this.body.split("\n");
    const empty = [...lines.keys()].filter((at) => /^\s*[-*+] \[ \]/.test(lines[at]) && lines[at].includes(text ?? ""));
    if (empty.length === 0) throw new Error(`There is no empty box for "${text}" in:\n${this.body}`);
    for (const at of text === undefined ? empty : empty.slice(0, 1)) lines[at] = lines[at].replace("[ ]", "[x]");
    this.edit(lines.join("\n"), by);
  }

  react(content, by) {
    if (this.reactions.some((reaction) => reaction.content === content && reaction.by === by)) return;
    this.reactions.push({ content, by, createdAt: this.issue.github.tick() });
  }

  emit(name, by, fields) {
    this.issue.github.emit(name, this.issue.repository, by, fields);
  }
}

export class IssueComment extends Comment {
  type = "IssueComment";

  get url() {
    return `${this.issue.url}#issuecomment-${this.id}`;
  }

  delete(by = this.author) {
    this.issue.comments = this.issue.comments.filter((comment) => comment !== this);
    // The timeline shows only the deletion of somebody else's comment.
    if (by === this.author) this.issue.touch();
    else this.issue.record("CommentDeletedEvent", by, { deletedCommentAuthor: this.author });
    this.announce("deleted", by);
  }

  announce(action, by, fields) {
    this.emit("issue_comment", by, {
      action,
      issue: issueShape(this.issue),
      comment: issueCommentShape(this),
      ...fields,
    });
  }
}

export class ReviewComment extends Comment {
  type = "PullRequestReviewComment";

  /** Comments of one thread share `thread`: `{ id, path, isResolved }`. */
  constructor(pull, body, author, thread) {
    super(pull, body, author);
    Object.assign(this, { thread, path: thread.path, commit: pull.head });
  }

  get url() {
    return `${this.issue.url}#discussion_r${this.id}`;
  }

  get inThread() {
    return this.issue.reviewComments.filter((comment) => comment.thread === this.thread);
  }

  reply(body, by = "reviewer") {
    return this.issue.addReviewComment(body, by, this.thread);
  }

  delete(by = this.author) {
    this.issue.reviewComments = this.issue.reviewComments.filter((comment) => comment !== this);
    this.issue.touch();
    this.announce("deleted", by);
  }

  announce(action, by, fields) {
    const shapes = { pull_request: simplePullShape(this.issue), comment: reviewCommentShape(this) };
    this.emit("pull_request_review_comment", by, { action, ...shapes, ...fields });
  }
}

export class Review extends Comment {
  type = "PullRequestReview";

  constructor(pull, body, author, { state, commit }) {
    super(pull, body, author);
    Object.assign(this, { state, commit });
  }

  get url() {
    return `${this.issue.url}#pullrequestreview-${this.id}`;
  }

  checkBody(body) {
    limitLength("PullRequestReview", "body", body, BODY_LIMIT);
  }

  dismiss(by = "maintainer") {
    const previousReviewState = this.state;
    this.state = "DISMISSED";
    this.issue.record("ReviewDismissedEvent", by, { review: this, previousReviewState });
    this.announce("dismissed", by);
  }

  announce(action, by, fields) {
    const shapes = { pull_request: simplePullShape(this.issue), review: reviewShape(this) };
    this.emit("pull_request_review", by, { action, ...shapes, ...fields });
  }
}
