import { found, limitLength } from "../refusal.ts";
import { issueShape } from "../shapes.ts";
import { BODY_LIMIT, IssueComment } from "./comment.ts";

export class Issue {
  state = "open";
  stateReason = null;
  closedAt = null;
  labels = [];
  comments = [];
  /** `{ type, actor, createdAt, … }`, where `type` is GraphQL's name for the event. */
  timeline = [];
  /** The permission that a token needs for this. */
  scope = "issues";

  constructor(repository, { number, by, title = `Change ${number}`, body = "" }) {
    limitLength("Issue", "title", title, 256);
    limitLength("Issue", "body", body, BODY_LIMIT);
    const { github } = repository;
    Object.assign(this, { github, repository, id: github.nextId(), number, author: by, title, body });
    this.createdAt = this.touch();
  }

  get url() {
    return `${this.repository.url}/issues/${this.number}`;
  }

  touch() {
    this.updatedAt = this.github.tick();
    return this.updatedAt;
  }

  announce(action, by, fields) {
    this.github.emit("issues", this.repository, by, { action, issue: issueShape(this), ...fields });
  }

  record(type, actor, fields) {
    this.timeline.push({ id: this.github.nextId(), type, actor, createdAt: this.touch(), ...fields });
  }

  comment(body, by = "reviewer") {
    const comment = new IssueComment(this, body, by);
    this.comments.push(comment);
    comment.announce("created", by);
    return comment;
  }

  /** A label that the repository lacks is created. Adding one that is already there does nothing. */
  label(name, by = "reviewer") {
    const label = this.repository.labels.get(name.toLowerCase()) ?? this.repository.createLabel({ name });
    if (this.labels.includes(label)) return;
    this.labels.push(label);
    this.record("LabeledEvent", by, { label });
    this.announce("labeled", by, { label });
  }

  unlabel(name, by = "reviewer") {
    const label = this.labels.find((each) => each.name.toLowerCase() === name.toLowerCase());
    found(label, "Label does not exist");
    this.labels = this.labels.filter((each) => each !== label);
    this.record("UnlabeledEvent", by, { label });
    this.announce("unlabeled", by, { label });
  }

  /** `fields` holds a new `title`, `body` or both. */
  edit(fields, by = this.author) {
    limitLength("Issue", "title", fields.title, 256);
    limitLength("Issue", "body", fields.body, BODY_LIMIT);
    const changed = ["title", "body"].filter((name) => fields[name] !== undefined && fields[name] !== this[name]);
    if (changed.length === 0) return;
    const changes = Object.fromEntries(changed.map((name) => [name, { from: this[name] }]));
    for (const name of changed) this[name] = fields[name];
    this.touch();
    if (changes.body) Object.assign(this, { editor: by, lastEditedAt: this.updatedAt });
    this.announce("edited", by, { changes });
  }

  close(by = this.author, stateReason = "completed") {
    if (this.state === "closed") return;
    this.record("ClosedEvent", by);
    Object.assign(this, { state: "closed", stateReason, closedAt: this.updatedAt });
    this.announce("closed", by);
  }

  reopen(by = this.author) {
    if (this.state === "open") return;
    this.record("ReopenedEvent", by);
    Object.assign(this, { state: "open", stateReason: "reopened", closedAt: null });
    this.announce("reopened", by);
  }
}
