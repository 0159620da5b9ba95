import { diff } from "../git/diff.ts";
import { commitsBetween, mergeBase, mergeTrees } from "../git/history.ts";
import { WEB_FLOW } from "../git/objects.ts";
import { invalid } from "../refusal.ts";
import { eventPullShape } from "../shapes.ts";
import { Review, ReviewComment } from "./comment.ts";
import { Issue } from "./issue.ts";

export class Pull extends Issue {
  scope = "pull_requests";
  reviews = [];
  reviewComments = [];
  requestedReviewers = [];
  mergedAt = null;

  /** `stackBase` is the branch at the bottom of the stack that this belongs to, if any. */
  constructor(repository, { base, branch, head, headRepository, draft = false, stackBase, ...details }) {
    super(repository, details);
    Object.assign(this, { base, branch, headRepository, draft, stackBase, objects: repository.objects });
    this.#setHead(head);
  }

  get url() {
    return `${this.repository.url}/pull/${this.number}`;
  }

  get baseTip() {
    return this.mergedAt ? this.baseWhenPushed : this.repository.tip(this.base);
  }

  get mergeBase() {
    return mergeBase(this.objects, this.baseTip, this.head);
  }

  get files() {
    return diff(this.objects, this.mergeBase, this.head);
  }

  get commits() {
    return commitsBetween(this.objects, this.baseTip, this.head);
  }

  /** Whether the branch requires resolved conversations, and one is open. */
  get isBlockedByThreads() {
    const { rules, protection } = this.repository.settings;
    const isRequired =
      protection[this.base]?.required_conversation_resolution?.enabled ||
      rules[this.base]?.some(({ parameters }) => parameters?.required_review_thread_resolution);
    return Boolean(isRequired) && this.reviewComments.some(({ thread }) => !thread.isResolved);
  }

  announce(action, by, fields) {
    const payload = { action, number: this.number, pull_request: eventPullShape(this), ...fields };
    this.github.emit("pull_request", this.repository, by, payload);
  }

  /** `details` may give the commit another `author`, `committer`, `message` or `date`. Returns the new head. */
  push(changes, { by = this.author, ...details } = {}) {
    return this.headRepository.commit(changes, { branch: this.branch, by, ...details });
  }

  /** Moves the branch to a commit that exists, or to a single new one that makes `to`'s changes to the merge base. */
  forcePush(to, { by = this.author, ...details } = {}) {
    const head = typeof to === "string" ? to : this.repository.createCommit(this.mergeBase, to, { by, ...details });
    return this.headRepository.push(this.branch, head, by);
  }

  rebase(by = this.author) {
    let head = this.baseTip;
    for (const commit of this.commits.filter(({ parents }) => parents.length === 1)) {
      const tree = mergeTrees(this.objects, { base: commit.parents[0], ours: head, theirs: commit.oid });
      head = this.objects.commit({ ...commit, tree, parents: [head], committer: by, date: this.github.tick() });
    }
    return this.forcePush(head, { by });
  }

  /** The "Update branch" button. */
  updateBranch(by = "reviewer") {
    const merge = this.createMerge([this.head, this.baseTip], by, `Merge branch '${this.base}' into ${this.branch}`);
    return this.headRepository.push(this.branch, merge, by);
  }

  createMerge([ours, theirs], author, message = `Merge pull request #${this.number}`) {
    const tree = mergeTrees(this.objects, { base: mergeBase(this.objects, ours, theirs), ours, theirs });
    const date = this.github.tick();
    return this.objects.commit({ tree, parents: [ours, theirs], author, committer: WEB_FLOW, message, date });
  }

  /** Merges whatever the checks say: the stand-in enforces no branch rule. */
  merge(by = "maintainer") {
    const merge = this.createMerge([this.baseTip, this.head], by);
    Object.assign(this, { baseWhenPushed: this.baseTip, mergedAt: this.github.now, mergedAs: merge });
    this.close(by);
    return this.repository.push(this.base, merge, by, "pr_merge");
  }

  retarget(base, by = this.author) {
    const changes = { base: { ref: { from: this.base }, sha: { from: this.baseWhenPushed } } };
    this.record("BaseRefChangedEvent", by, { previousRefName: this.base, currentRefName: base });
    Object.assign(this, { base, baseWhenPushed: this.repository.tip(base) });
    this.announce("edited", by, { changes });
  }

  setDraft(draft, by = this.author) {
    if (draft === this.draft) return;
    this.draft = draft;
    this.record(draft ? "ConvertToDraftEvent" : "ReadyForReviewEvent", by);
    this.announce(draft ? "converted_to_draft" : "ready_for_review", by);
  }

  /** `state` is APPROVED, CHANGES_REQUESTED or COMMENTED. */
  review(state, { by = "reviewer", body = "", commit = this.head } = {}) {
    const review = new Review(this, body, by, { state, commit });
    this.reviews.push(review);
    this.requestedReviewers = this.requestedReviewers.filter((name) => name !== by);
    review.announce("submitted", by);
    return review;
  }

  /** `name` is a login or `org/team`. A request that is open already leaves no trace. */
  requestReview(name, by = this.author) {
    if (this.requestedReviewers.includes(name)) return;
    this.requestedReviewers.push(name);
    this.record("ReviewRequestedEvent", by, { name });
  }

  /** Whom each request so far was for, oldest first. */
  get reviewRequests() {
    return this.timeline.filter(({ type }) => type === "ReviewRequestedEvent").map(({ name }) => name);
  }

  commentOnFile(path, body, by = "reviewer") {
    if (!this.files.some((file) => file.filename === path)) {
      throw invalid("PullRequestReviewComment", "pull_request_review_thread.path", "could not be resolved");
    }
    return this.addReviewComment(body, by, { id: this.github.nextId(), path, isResolved: false });
  }

  addReviewComment(body, by, thread) {
    const comment = new ReviewComment(this, body, by, thread);
    this.reviewComments.push(comment);
    // GitHub wraps each lone review comment in a review with no text.
    comment.review = this.review("COMMENTED", { by });
    comment.announce("created", by);
    return comment;
  }

  /** Returns the queue's entry, whose `head` is the group's commit. */
  enqueue(by = "maintainer") {
    return this.repository.mergeQueue.add(this, by);
  }

  dequeue(by = "maintainer") {
    this.repository.mergeQueue.remove(this, by);
  }

  follow({ before, after, by, type }) {
    this.#setHead(after);
    if (type === "force_push") this.record("HeadRefForcePushedEvent", by, { before, after });
    else this.touch();
    this.announce("synchronize", by, { before, after });
  }

  #setHead(head) {
    // GitHub's `base.sha` stays where it was at the last push, however far the branch has moved since.
    Object.assign(this, { head, baseWhenPushed: this.repository.tip(this.base) });
    this.objects.setRef(`refs/pull/${this.number}/head`, head);
  }
}
