// What happens to branches, and how work moves between pull requests.
import type { SimPull } from "./pull.ts";
import {
  BROKEN,
  CONFIG,
  CYCLES,
  configText,
  cycleFile,
  cycleText,
  type Files,
  HUGE,
  makeCommit,
  SCRIPT,
  WORKFLOW,
} from "./repository.ts";
import { TeamRun } from "./team.ts";
import { type Doing, picked, type World } from "./world.ts";

const MOST_PULLS = 3;

function editsFor(file: string, edition: number): Files {
  const named = {
    workflow: { [WORKFLOW]: String(edition) },
    script: { [SCRIPT]: String(edition) },
    cycle: { [cycleFile("unit")]: cycleText("unit", 5) },
    config: { [CONFIG]: configText(["disabled", "allow-author", "forks"]) },
    broken: { [CONFIG]: BROKEN },
    huge: { [HUGE]: String(edition) },
  };
  return named[file] ?? { [file]: String(edition) };
}

function commitTo(world: World, branch: string, edits: Files) {
  world.branches[branch] = makeCommit(world.commits, world.branches[branch], edits);
  if (branch === "main") world.queue = [];
  for (const pull of world.pulls.filter(({ below }) => !below)) world.restand(pull);
}

function changeRules(world: World, { target }: SimPull, edits: Files) {
  commitTo(world, target, edits);
  // The Action's workflow listens to the default branch alone.
  if (target === "main" || world.history.door === "app") world.events.push({ kind: "sweep" });
  else world.needsSweep = true;
}

export const PUSHES: Record<string, Doing> = {
  open: (world) => world.openPull(makeCommit(world.commits, world.branches.main, { "a.js": "0" })),
  push(world, pull, { by = "author", file, edition = 1, rebased, drop }) {
    const edits = { ...pull.head.edits, ...editsFor(file, edition) };
    if (drop) delete edits[drop];
    const [base, parent] = rebased ? [world.baseOf(pull)] : [pull.head.base, pull.head];
    world.push(pull, by, makeCommit(world.commits, base, edits, { parent, author: rebased ? "author" : by }));
  },
  "force-push"(world, pull, { by = "author", pick }) {
    const earlier = picked(pull.pushes.slice(0, -1), pick)?.after;
    if (earlier && earlier !== pull.head) world.push(pull, by, earlier);
  },
  /** A rebase, or a merge of the base: the gate sees no difference. */
  rebase(world, pull, { by = "author" }) {
    commitTo(world, pull.target, { "other.js": String(world.order) });
    world.push(pull, by, makeCommit(world.commits, world.baseOf(pull), pull.head.edits));
  },
  "share-head"(world, pull) {
    const other = world.pulls.find((other) => other !== pull);
    if (!other) world.openPull(pull.head);
    else if (pull.open && other.head !== pull.head) world.push(pull, "author", other.head);
  },
  /** The work comes in a new pull request: as the same commit, as a copy, or under a further commit. */
  move(world, pull, { how, close, pick }) {
    if (world.pulls.length === MOST_PULLS) return;
    const work = picked(pull.pushes, pick).after;
    if (close && pull.open) PUSHES.close(world, pull, { do: "close" });
    const heads = {
      same: () => work,
      copy: () => makeCommit(world.commits, world.branches[pull.target], work.edits),
      "built-on": () => makeCommit(world.commits, work.base, { ...work.edits, "a.js": "more" }, { parent: work }),
      "copy-and-more": () => makeCommit(world.commits, work.base, { ...work.edits, "d.js": "more" }),
    };
    world.focus = world.openPull(heads[how](), { branch: pull.target });
  },
  stack(world, pull, { file }) {
    if (world.pulls.length === MOST_PULLS) return;
    world.focus = world.openPull(makeCommit(world.commits, pull.head, editsFor(file, 7)), { below: pull });
  },
  /** GitHub takes a pull request only while its check is green. */
  enqueue(world, pull) {
    const { head, open, draft, below, target, standing } = pull;
    const isGreen = world.checkOn(head, world.requiredCheck(pull))?.state === "success";
    if (!isGreen || !open || draft || below || target !== "main" || world.queue.some((one) => one.pull === pull))
      return;
    const edits = Object.fromEntries(standing.paths.map((path) => [path, head.files[path]]));
    const group = { pull, commit: makeCommit(world.commits, world.queue.at(-1)?.commit ?? world.branches.main, edits) };
    world.queue.push(group);
    world.events.push({ kind: "look", pull, group });
    if (world.history.ci?.queue) new TeamRun(world, "merge_group", pull, group.commit);
  },
  "move-base": (world, pull, { file }) => commitTo(world, pull.target, { [file]: `base ${world.order}` }),
  "edit-cycle"(world, pull, { id, edition = 2, remove }) {
    if (!world.history.ci && CYCLES.find((cycle) => cycle.id === id).jobs) return;
    changeRules(world, pull, { [cycleFile(id)]: remove ? undefined : cycleText(id, edition) });
  },
  configure(world, pull, { setting, broken }) {
    const others = world.settings.filter((name) => name !== setting);
    world.settings = setting && others.length === world.settings.length ? [...others, setting] : others;
    changeRules(world, pull, { [CONFIG]: broken ? BROKEN : configText(world.settings) });
  },
  /** One in a stack leaves it for the stack's base, and so takes in the work below it. */
  retarget(world, pull) {
    pull.branch = pull.below ? pull.target : pull.target === "main" ? "lax" : "main";
    pull.below = undefined;
    world.announce(pull);
  },
  draft(world, pull) {
    pull.draft = !pull.draft;
    world.announce(pull);
  },
  close(world, pull) {
    pull.closed = pull.open ? ++world.order : 0;
    world.announce(pull);
    if (pull.open && world.history.ci) new TeamRun(world, "pull_request", pull);
  },
};
