// Puts what the release wrote back where it was: on the GitHub stand-in, or in a working tree.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { IssueComment, Review, ReviewComment } from "../stand-in/state/comment.ts";
import { cleanEnv, createRepo } from "../support/warm-repo.ts";
import { createShop } from "../world/shop.ts";

const here = (...parts) => join(import.meta.dirname, ...parts);
export const fixture = (name) => JSON.parse(readFileSync(here(`${name}.json`), "utf8"));
export const PULLS = readdirSync(here("pulls")).map((file) => file.replace(".json", ""));

/** Above every id in the fixtures. */
const FIRST_FREE_ID = 2000;

/** The shop with `files`, under the release's workflows for this world's door and no others. */
export function releasedShop(world, files = {}) {
  const door = world.door.initFlags.includes("--app") ? "App" : "Action";
  const workflows = readdirSync(here("workflows", door)).map((file) => [
    `.github/workflows/${file}`,
    readFileSync(here("workflows", door, file), "utf8"),
  ]);
  const repository = createShop(world);
  const all = { ...fixture("shop"), ...Object.fromEntries(workflows), ...files };
  const start = { by: "admin", message: "Start", date: "2026-03-02T09:00:01Z" };
  repository.push("main", repository.createCommit(undefined, all, start), "admin");
  repository.activity.length = 0;
  world.events.drop();
  return repository;
}

/** The pull request as the release left it. No event is on its way. */
export function replayPull(world, kept) {
  const { github } = world;
  github.mutationMs = 0;
  while (github.nextId() < FIRST_FREE_ID);
  const repository = releasedShop(world, kept.commits[0].changes);
  repository.isPrivate = !kept.pull.fork;
  const pull = replayPushes(repository, kept);
  replayConversation(pull, kept);
  replayChecks(repository, kept, world.gate);
  Object.assign(pull, { createdAt: kept.pull.createdAt, updatedAt: kept.pull.updatedAt });
  github.mutationMs = 1000;
  github.tick();
  world.events.drop();
  return pull;
}

function replayPushes(repository, { commits: [start, ...commits], pushes, pull: { author, fork } }) {
  expect(repository.tip()).toBe(start.oid);
  for (const { oid, parent, changes, emptyFiles, ...details } of commits) {
    const files = changes ?? Object.fromEntries(Array.from({ length: emptyFiles }, (_, n) => [`data/${n}`, ""]));
    expect(repository.createCommit(parent, files, details)).toBe(oid);
  }
  const [first, ...later] = pushes;
  const pull = repository.open(null, { by: author, fork, head: first.after });
  for (const { branch, after, by } of later) repository.push(branch, after, by);
  for (const [n, { at }] of pushes.entries()) pull.headRepository.activity[n].at = at;
  return pull;
}

function replayConversation(pull, { comments = [], reviews = [], reviewComments = [], timeline, pull: { labels } }) {
  const restore = (Kind, kept, more) => {
    const comment = new Kind(pull, kept.body, kept.author, more);
    return Object.assign(comment, structuredClone(kept), { updatedAt: kept.lastEditedAt ?? kept.createdAt });
  };
  pull.comments = comments.map((kept) => restore(IssueComment, kept));
  pull.reviews = reviews.map((kept) => restore(Review, kept, kept));
  pull.reviewComments = reviewComments.map((kept) => {
    const review = pull.reviews.find(({ id }) => id === kept.review);
    return Object.assign(restore(ReviewComment, kept, kept.thread), { review });
  });
  const labelNamed = (name) => pull.repository.labels.get(name) ?? pull.repository.createLabel({ name });
  pull.labels = labels.map(labelNamed);
  pull.timeline = timeline.map((event) => ({ ...event, label: event.label && labelNamed(event.label) }));
}

function replayChecks({ checks, actions }, { statuses = [], checkRuns = [], runs = [] }, gate) {
  for (const status of statuses) Object.assign(checks.addStatus(status.sha, status, gate.login), status);
  for (const run of checkRuns) checks.addRun(run, gate.app);
  for (const { workflow, jobs, ...kept } of runs) {
    const run = actions.addRun({ ...kept, workflow: actions.workflow(workflow) });
    for (const job of jobs) actions.addJob(run, job).check.id = job.id;
    Object.assign(run, kept);
  }
}

/** A real repository as the release left it. */
export function replayTree(name) {
  const { commit, committed, written } = fixture(`trees/${name}`);
  const repo = createRepo(committed);
  const date = "2026-03-02T09:00:00Z";
  const env = { ...cleanEnv, GIT_COMMITTER_DATE: date };
  execFileSync("git", ["commit", "-q", "--amend", "--no-edit", "--date", date], { cwd: repo.dir, env });
  repo.git("branch", "--force", "main", commit);
  repo.write(written);
  return { ...repo, written, read: (path) => readFileSync(join(repo.dir, path), "utf8") };
}
