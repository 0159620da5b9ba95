// Each history here once broke one of the simulation's properties. `play` throws if it does so again.
import { expect, test } from "vitest";
import { play } from "./play.ts";
import type { Act, History, Step } from "./world/history.ts";

const step = (act: Act, how: Omit<Step, "act"> = {}): Step => ({ act, ...how });
const crash = { kind: "crash", at: 0 } as const;
const reject = step({ do: "reject", by: "reviewer" });
const failedRerun = step({ do: "re-run", which: "one" }, { jobs: "failure", mishap: crash });

const FOUND: Record<string, Partial<History>> = {
  "a record whose marker is edited away before our first label counts as lost": {
    opening: { mishap: { kind: "before", at: 4 } },
    steps: [step({ do: "tamper", how: "no-marker" })],
  },
  "a rejection is for the head that the summary showed, even if its plan had died": {
    door: "action",
    cycles: ["perf"],
    opening: { mishap: { kind: "read", at: 0 } },
    steps: [
      step({ do: "push", file: "b.js" }, { events: "lost" }),
      step({ do: "reject", by: "maintainer" }),
      step({ do: "force-push" }),
    ],
  },
  "a rejection that only a report has read survives an edit of its comment": {
    door: "action",
    cycles: ["unit"],
    steps: [
      step({ do: "edit-cycle", id: "unit" }, { events: "lost" }),
      { ...reject, mishap: crash },
      step({ do: "edit", by: "author", into: "talk" }),
    ],
  },
  "taking a file out of the change while moving to another base is pushing a change": {
    steps: [
      step({ do: "push", file: "workflow" }),
      step({ do: "rebase" }),
      step({ do: "push", file: "b.js" }),
      step({ do: "force-push", by: "pusher", pick: 1 }),
      step({ do: "approve", by: "pusher" }),
    ],
  },
  "a mistyped id signs nothing when one of two checklists has gone since": {
    cycles: ["pay"],
    steps: [
      step({ do: "push", file: "config" }),
      step({ do: "approve", by: "reviewer", id: "look" }, { events: "late" }),
      step({ do: "edit-cycle", id: "pay", remove: true }),
    ],
  },
  "a new green does not rest on a job that has since been re-run and failed": {
    cycles: ["unit", "look"],
    steps: [failedRerun, step({ do: "approve", by: "reviewer" })],
  },
  "nor on such a job of another pull request on the same head": {
    cycles: ["unit"],
    steps: [step({ do: "share-head" }), failedRerun, step({ do: "close", pull: 2 })],
  },
  "a sweep finds a failed re-run whose report was lost": { cycles: ["unit"], steps: [failedRerun] },
  "an approval in a thread whose checklist is deleted signs no other checklist": {
    cycles: ["look", "pay"],
    steps: [
      step({ do: "approve", by: "reviewer", thread: 0 }),
      step({ do: "approve", by: "colleague", thread: 0 }, { events: "late" }),
      step({ do: "tamper", pick: 2, how: "delete" }),
    ],
  },
  "a pull request that leaves a shared head does not write green over a newer verdict": {
    door: "action",
    steps: [
      step({ do: "share-head" }),
      step({ do: "reject", by: "reviewer", pull: 2 }),
      step({ do: "close", pull: 2 }, { race: { at: 0, act: reject.act } }),
    ],
  },
  "a green is taken back if another pull request came to its head meanwhile": {
    cycles: ["look"],
    steps: [step({ do: "approve", by: "reviewer" }, { race: { at: 0, act: { do: "share-head" } } })],
  },
  "a green that replaces another pull request's on its head rests on no remembered result": {
    cycles: ["unit"],
    steps: [
      step({ do: "share-head" }),
      step({ do: "re-run", pick: 0, which: "all" }, { jobs: "failure", mishap: { kind: "crash", at: 0 } }),
      step({ do: "close" }),
      step({ do: "push", pull: 2, by: "author", file: "a.js", edition: 0 }, { race: { at: 0, act: { do: "close" } } }),
    ],
  },
  "a merge group's green is taken back if one of its pull requests was rejected meanwhile": {
    steps: [step({ do: "enqueue" }, { race: { at: 0, act: reject.act } })],
  },
  "a merge group's green does not rest on a job that has since been re-run and failed": {
    cycles: ["unit"],
    steps: [failedRerun, step({ do: "enqueue" })],
  },
  "a rejection whose label could not be added at first still reaches the pull requests that hold its commit": {
    steps: [step({ do: "share-head" }), { ...reject, mishap: { kind: "crash", at: 3 } }],
  },
  "a rejection's advice names the commit under require-sha": { settings: ["require-sha"], choice: 1, steps: [reject] },
  "a rejection's advice names the boxes under require-ticks": {
    settings: ["require-ticks"],
    choice: 1,
    steps: [reject],
  },
  "with fewer approvers than reviewers, the summary names the way out": {
    settings: ["required", "few-approvers", "reviewers"],
  },
  "an author without write permission is no approver, even under allow-author": {
    settings: ["required", "few-approvers", "reviewers", "allow-author"],
    role: "none",
  },
  "where the select step reads another pull request's record, the summary names the way out": {
    cycles: ["test"],
    ci: {},
    steps: [step({ do: "share-head" }), step({ do: "verify", by: "author", id: "test" })],
  },
  "a refused rerun that reaches a limit is announced at once": {
    door: "action",
    settings: ["limits"],
    cycles: ["test"],
    ci: {},
    steps: [
      step({ do: "age-ci" }),
      step({ do: "verify", by: "author", id: "test" }, { mishap: { kind: "read", at: 0 } }),
    ],
  },
  "a green says at once that an advisory job could not be started": {
    cycles: ["size"],
    ci: {},
    steps: [step({ do: "age-ci" }), step({ do: "verify", by: "author", id: "size" }, { events: "lost" })],
  },
  "a pass is not carried back to the change that the cycle failed on": {
    settings: ["carry"],
    cycles: ["perf"],
    steps: [
      step({ do: "push", file: "b.js" }, { jobs: "failure" }),
      step({ do: "push", file: "c.js" }),
      step({ do: "force-push" }),
    ],
  },
  "a signature outlasts a harmless push to a draft": {
    settings: ["carry"],
    cycles: ["look"],
    steps: [step({ do: "follow" }), step({ do: "draft" }), step({ do: "push", file: "c.js" }), step({ do: "draft" })],
  },
  "a request for changes to the same work, read late, asks for a new review": {
    door: "action",
    settings: ["reviews"],
    steps: [
      step({ do: "stack", file: "a.js" }),
      step({ do: "reject", by: "reviewer" }),
      step({ do: "move", how: "same" }),
      step({ do: "follow" }),
      step({ do: "review", by: "reviewer", state: "CHANGES_REQUESTED" }, { events: "late" }),
      step({ do: "follow", pull: 2 }),
    ],
  },
  "a rejection reaches a pull request that was opened while it was being recorded": {
    steps: [step({ do: "reject", by: "reviewer" }, { race: { at: 0, act: { do: "move", how: "built-on" } } })],
  },
  "a checklist that is edited to look like a summary is put right, and not deleted": {
    noThreads: true,
    steps: [
      step({ do: "reject", by: "reviewer" }),
      step({ do: "tamper", pick: 0, how: "old-record" }, { events: "lost" }),
    ],
  },
  "a job that was cancelled before it was left out is started with a new answer": {
    cycles: ["size"],
    ci: {},
    opening: { ci: { turns: 1 } },
    steps: [step({ do: "cancel-ci" }), step({ do: "verify", by: "reviewer", id: "all" })],
  },
};

test.each(Object.entries(FOUND))("%s", async (_, history) => {
  await expect(play({ door: "app", cycles: [], steps: [], ...history })).resolves.toBeInstanceOf(Array);
});
