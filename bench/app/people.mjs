// What people and runners do in the benchmark, and what each pull request must show in the end.
import { readMarker } from "../../src/gate/pull/markers.ts";
import { brokenPage, createShop, page, readme, style } from "../../test/world/shop.ts";

const DONE = { check: "success", column: "done" };
const WAITS = { check: "pending", column: "check" };

/** `says` is the reviewer's word, once the summary shows the last push. */
const STORIES = [
  { opens: readme("A typo"), pushes: readme("Another typo"), ends: DONE },
  { opens: brokenPage, pushes: page("Mended"), ends: DONE },
  { opens: page("Sale"), pushes: brokenPage, ends: { check: "failure", column: "doing" } },
  { opens: style("red"), pushes: style("blue"), says: "/approve", ends: DONE },
  { opens: style("red"), pushes: page("Sale"), says: "/approve", ends: DONE },
  { opens: style("red"), pushes: style("lime"), says: "/reject Too loud", ends: { check: "failure", column: "todo" } },
  { opens: style("grey"), ends: WAITS },
];

export function openPulls(world, { pulls, installations }) {
  const shops = Array.from({ length: installations }, (_, n) => createShop(world, {}, { name: `owner-${n}/shop` }));
  return Array.from({ length: pulls }, (_, n) => {
    const story = STORIES[n % STORIES.length];
    return { story, pull: shops[n % installations].open(story.opens), ends: story.says ? WAITS : story.ends };
  });
}

export function push(cases) {
  for (const { story, pull } of cases) if (story.pushes) pull.push(story.pushes);
}

export function review(world, cases) {
  for (const each of cases) {
    const { story, pull } = each;
    if (!story.says || !world.see(pull).summary.includes(pull.head.slice(0, 12))) continue;
    pull.comment(story.says, "reviewer");
    each.ends = story.ends;
  }
}

/** Ends each dispatched run as the homepage's script would. It starts no process, since only the server is measured. */
export function finishRuns(world) {
  for (const repository of world.github.repositories.values()) {
    for (const run of repository.actions.runs.filter(({ status }) => status === "queued")) {
      const { pr, head, cycles } = run.cause.payload.inputs;
      const conclusion = repository.read("site/index.html", head).includes("<h1>") ? "success" : "failure";
      run.title = `Verify pull request ${pr}`;
      for (const { key, id } of JSON.parse(cycles)) {
        repository.actions.addJob(run, { name: `cycle ${key} ${id}`, conclusion });
      }
      repository.actions.completeRun(run, conclusion);
    }
  }
}

/** How many pull requests show the wrong check or column, and how many have a comment of ours twice. */
export function audit(world, cases) {
  const seen = cases.map(({ pull, ends }) => ({ ...world.see(pull), ends }));
  const wrong = seen.filter(({ check, column, ends }) => check !== ends.check || column !== ends.column);
  // A rejected pull request rightly has two checklists, its cycle's and `review`.
  const repeats = (texts) => new Set(texts).size < texts.length;
  const doubled = seen.filter(
    ({ summaries, checklists, replies }) =>
      summaries.length > 1 || repeats(replies) || repeats(checklists.map(({ body }) => readMarker(body).id)),
  );
  return { wrong: wrong.length, doubled: doubled.length };
}
