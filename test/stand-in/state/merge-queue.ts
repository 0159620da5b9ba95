import { commitSummary } from "../shapes.ts";

export class MergeQueue {
  /** `{ pull, base, head, branch, by, enqueuedAt }`, first to merge first. */
  entries = [];

  constructor(repository) {
    this.repository = repository;
  }

  on(branch) {
    return this.entries.filter((entry) => entry.pull.base === branch);
  }

  add(pull, by) {
    const entry = this.#build(pull, by);
    pull.announce("enqueued", by);
    return entry;
  }

  /** The groups behind it held its commits, so they are built again. */
  remove(pull, by) {
    const queue = this.on(pull.base);
    const destroyed = queue.slice(queue.findIndex((entry) => entry.pull === pull));
    this.entries = this.entries.filter((entry) => !destroyed.includes(entry));
    for (const entry of destroyed) {
      this.repository.branches.delete(entry.branch);
      this.#announce("destroyed", entry, { reason: entry.pull === pull ? "dequeued" : "invalidated" });
    }
    pull.announce("dequeued", by, { reason: "MANUAL" });
    for (const entry of destroyed.slice(1)) this.#build(entry.pull, entry.by);
  }

  #build(pull, by) {
    const base = this.on(pull.base).at(-1)?.head ?? pull.baseTip;
    const head = pull.createMerge([base, pull.head], pull.author);
    const branch = `gh-readonly-queue/${pull.base}/pr-${pull.number}-${base}`;
    const entry = { id: pull.github.nextId(), pull, base, head, branch, by, enqueuedAt: pull.touch() };
    this.entries.push(entry);
    this.repository.push(branch, head, "github-merge-queue[bot]");
    this.#announce("checks_requested", entry);
    return entry;
  }

  #announce(action, { pull, base, head, branch, by }, fields) {
    const group = {
      head_sha: head,
      head_ref: `refs/heads/${branch}`,
      base_sha: base,
      base_ref: `refs/heads/${pull.base}`,
      head_commit: commitSummary(pull.objects.get(head)),
    };
    pull.github.emit("merge_group", this.repository, by, { action, merge_group: group, ...fields });
  }
}
