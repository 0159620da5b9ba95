// What people and machines do. An act that is impossible as things stand does nothing.
import type { Act } from "./history.ts";
import {
  BROKEN,
  CONFIG,
  configText,
  cycleFile,
  cycleText,
  type Files,
  HUGE,
  makeCommit,
  SCRIPT,
  WORKFLOW,
} from "./repository.ts";
import { type Comment, HOUR, RECORD, type SimPull, US, type World } from "./world.ts";

type Doing = (world: World, pull: SimPull, act: Act) => void;

const picked = <T>(items: T[], pick = 0): T | undefined => items[items.length - 1 - (pick % items.length)];
const look = (world: World, pull: SimPull) => void world.events.push({ kind: "look", pull });

/** The Action hears of a comment in a thread only when it is written. */
function lookAgain(world: World, pull: SimPull, { place }: { place: string }) {
  if (world.history.door === "action" && place === "thread") world.needsSweep = true;
  else look(world, pull);
}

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
  for (const pull of world.pulls) world.restand(pull);
}

function changeRules(world: World, { target }: SimPull, edits: Files) {
  commitTo(world, target, edits);
  // The Action's workflow listens to the default branch alone.
  if (target === "main" || world.history.door === "app") world.events.push({ kind: "sweep" });
  else world.needsSweep = true;
}

const say =
  (words: (act: Act, sha: string) => string): Doing =>
  (world, pull, act) => {
    const { by, id, bare, quoted } = act;
    const commit = act.sha === undefined ? undefined : picked(pull.pushes, act.sha).after;
    const threads = pull.comments.filter((comment) => comment.thread === comment.id);
    const thread = act.thread === undefined ? undefined : picked(threads, act.thread)?.id;
    const line = words(act, commit?.sha.slice(0, 12) ?? "").trim();
    const body = quoted ? `As in\n\n\`\`\`\n${line}\n\`\`\`` : line;
    const comment = world.addComment(pull, by, body, thread && { place: "thread", thread }).id;
    const meant = id ?? (act.do === "approve" ? pull.checklists.get(thread) : undefined);
    if (!quoted)
      pull.said.push({
        kind: act.do,
        by,
        id: meant,
        thread: pull.checklists.get(thread),
        commit,
        bare,
        comment,
        ...world.moment(),
      });
    if (act.do !== "talk") look(world, pull);
  };

const peoplesComments = (pull: SimPull) =>
  pull.comments.filter(({ author, place }) => author.login !== US && place !== "review");

/** Anyone with write permission may edit or delete anyone's comment. */
const mayTouch = (world: World, by: string, comment: Comment) =>
  by === comment.author.login || world.roleOf(by) !== "none";

const PUSHES: Record<string, Doing> = {
  open: (world) => world.openPull(makeCommit(world.commits, world.branches.main, { "a.js": "0" })),
  push(world, pull, { by = "author", file, edition = 1, rebased, drop }) {
    const edits = { ...pull.head.edits, ...editsFor(file, edition) };
    if (drop) delete edits[drop];
    world.push(pull, by, makeCommit(world.commits, rebased ? world.branches[pull.target] : pull.head.base, edits));
  },
  "force-push"(world, pull, { by = "author", pick }) {
    const earlier = picked(pull.pushes.slice(0, -1), pick)?.after;
    if (earlier && earlier !== pull.head) world.push(pull, by, earlier);
  },
  /** A rebase, or a merge of the base: the gate sees no difference. */
  rebase(world, pull, { by = "author" }) {
    commitTo(world, pull.target, { "other.js": String(world.order) });
    world.push(pull, by, makeCommit(world.commits, world.branches[pull.target], pull.head.edits));
  },
  "share-head"(world, pull) {
    const other = world.pulls.find((other) => other !== pull);
    if (!other) world.openPull(pull.head);
    else if (pull.open && other.head !== pull.head) world.push(pull, "author", other.head);
  },
  "move-base": (world, pull, { file }) => commitTo(world, pull.target, { [file]: `base ${world.order}` }),
  "edit-cycle": (world, pull, { id, edition = 2, remove }) =>
    changeRules(world, pull, { [cycleFile(id)]: remove ? undefined : cycleText(id, edition) }),
  configure(world, pull, { setting, broken }) {
    const others = world.settings.filter((name) => name !== setting);
    world.settings = setting && others.length === world.settings.length ? [...others, setting] : others;
    changeRules(world, pull, { [CONFIG]: broken ? BROKEN : configText(world.settings) });
  },
  retarget(world, pull) {
    pull.target = pull.target === "main" ? "lax" : "main";
    world.restand(pull);
    look(world, pull);
  },
  draft(world, pull) {
    pull.draft = !pull.draft;
    look(world, pull);
  },
  close(world, pull) {
    pull.open = !pull.open;
    look(world, pull);
  },
};

const WORDS: Record<string, Doing> = {
  approve: say(({ id = "" }, sha) => `/approve ${id} ${sha}`),
  reject: say(({ bare }) => `/reject ${bare ? "" : "It is wrong"}`),
  verify: say(({ id = "" }) => `/verify ${id}`),
  waive: say(({ id, bare }) => `/verify waive ${id} ${bare ? "" : "It is flaky"}`),
  override: say(({ bare }) => `/verify override ${bare ? "" : "It is urgent"}`),
  allow: say(() => "/verify allow"),
  talk: say(() => "Thanks"),
  review(world, pull, { by, state }) {
    if (state === "DISMISSED") {
      const last = pull.comments.findLast(({ review }) => review);
      if (!last) return;
      world.alterComment(pull, last.id, { review: { ...last.review, state } });
      for (const said of pull.said) if (said.comment === last.id) said.gone = true;
    } else {
      const comment = world.addComment(pull, by, "", { place: "review", review: { state, commit: pull.head.sha } }).id;
      if (state === "APPROVED")
        pull.said.push({ kind: "approve", by, comment, commit: pull.head, review: true, ...world.moment() });
    }
    look(world, pull);
  },
  label(world, pull, { by, label }) {
    const name = `verify:${label}`;
    if (pull.labels.includes(name)) {
      pull.labels = pull.labels.filter((other) => other !== name);
    } else world.addLabel(pull, by, name);
    const kind = pull.labels.includes(name) && { approved: "approve", rejected: "reject" }[label];
    if (!kind) return void (world.needsSweep = true);
    pull.said.push({ kind, by, ...world.moment() });
    look(world, pull);
  },
  edit(world, pull, { pick, into, ...act }) {
    const comment = picked(peoplesComments(pull), pick);
    const by = act.by ?? comment?.author.login;
    if (!comment || !mayTouch(world, by, comment)) return;
    const earlier = pull.said.filter((said) => said.comment === comment.id);
    if (into === "reject" && earlier.some(({ kind }) => kind === "reject")) return;
    const bodies = { typo: `${comment.body}\n\nSorry`, talk: "Thanks", approve: "/approve", reject: "/reject No" };
    world.editComment(pull, comment.id, by, bodies[into]);
    for (const said of earlier) Object.assign(said, { edited: true, gone: said.gone || into !== "typo" });
    if (into === "reject")
      pull.said.push({ kind: "reject", by: comment.author.login, comment: comment.id, ...world.moment() });
    lookAgain(world, pull, comment);
  },
  delete(world, pull, { pick, ...act }) {
    const comment = picked(peoplesComments(pull), pick);
    const by = act.by ?? comment?.author.login;
    if (!comment || !mayTouch(world, by, comment)) return;
    world.deleteComment(pull, comment, by);
    for (const said of pull.said) if (said.comment === comment.id) said.gone = true;
    lookAgain(world, pull, comment);
  },
  /** With the summary, or with `pick` any comment of ours. */
  tamper(world, pull, { pick, how }) {
    const ours = pull.comments.filter(({ author }) => author.login === US);
    const comment = pick === undefined ? ours.find(({ id }) => id === pull.summary) : picked(ours, pick);
    if (!comment) return;
    const wasLost = pull.recordIsLost;
    const other = [...pull.checklists.values()].find((id) => id !== pull.checklists.get(comment.id)) ?? "review";
    const bodies = {
      "old-record": (pull.shown.findLast(({ body }) => body.includes("### ✅")) ?? pull.shown[0])?.body ?? RECORD,
      "no-marker": "Nothing to see",
      "other-id": comment.body.replace(/"id":"\w+"/, `"id":"${other}"`),
      garble: comment.body.replace("{", "{{"),
    };
    if (how === "delete") world.deleteComment(pull, comment, "pusher");
    else world.editComment(pull, comment.id, "pusher", bodies[how]);
    if (!wasLost && pull.recordIsLost) pull.tampered = ++world.order;
    lookAgain(world, pull, comment);
  },
  tick(world, pull) {
    for (const { id, body } of pull.comments.filter(({ id }) => pull.checklists.has(id))) {
      if (!body.includes("- [ ]")) continue;
      world.editComment(pull, id, "reviewer", body.replaceAll("- [ ]", "- [x]"));
      pull.ticked.add(pull.checklists.get(id));
    }
  },
};

const MACHINES: Record<string, Doing> = {
  "end-job"(world, _, { pick, conclusion }) {
    const running = world.runs.flatMap((run) => run.jobs.flatMap((job) => (job.conclusion ? [] : [{ run, job }])));
    const found = picked(running, pick);
    if (found) world.endJob(found.run, found.job, conclusion);
  },
  "re-run"(world, pull, { pick, which }) {
    const runs = world.runs.filter((run) => run.pull === pull && (run.jobs.length > 0 || run.plan === "failed"));
    const run = picked(runs, pick);
    if (!run || world.isUnderWay(run)) return;
    if (world.history.door === "action" && (which === "all" || run.plan === "failed")) {
      run.attempt++;
      return void world.events.push({ kind: "look", pull, run, words: run.words ?? "" });
    }
    const last = run.jobs.filter(({ attempt }) => attempt === run.attempt);
    const again =
      which === "one" ? last.slice(0, 1) : last.filter((job) => which === "all" || job.conclusion !== "success");
    if (again.length === 0) return;
    // The jobs that are kept are copied into the new attempt.
    const attempt = ++run.attempt;
    for (const job of last) {
      run.jobs.push({ ...job, id: ++world.order, attempt, conclusion: again.includes(job) ? null : job.conclusion });
    }
  },
  dispatch: (world, pull, { id = "" }) => void world.events.push({ kind: "look", pull, words: id }),
  check(world, pull, { state }) {
    world.setCheck(pull.head.sha, { name: "e2e", kind: "check-run", state, title: "", url: "", creator: "ci[bot]" });
    world.events.push({ kind: "sweep" });
  },
  outage: (world) => void (world.modelIsDown = !world.modelIsDown),
  wait(world) {
    world.now += 2 * HOUR;
    world.events.push({ kind: "sweep" });
  },
  sweep: (world) => void world.events.push({ kind: "sweep" }),
  /** Brings an event that was held back to the front. */
  deliver(world, _, { pick }) {
    const event = picked(world.events, pick);
    if (event) world.events = [...world.events.filter((other) => other !== event), { ...event }];
  },
};

const ACTS = { ...PUSHES, ...WORDS, ...MACHINES };

export const pullOf = (world: World, act: Act): SimPull => world.pulls[(act.pull ?? 1) - 1] ?? world.pulls[0];

export function perform(world: World, act: Act): void {
  world.trace?.(`${(world.now / 1000) % 10_000}s ${JSON.stringify(act)}`);
  const pull = pullOf(world, act);
  // A closed pull request's head no longer follows its branch.
  if (!pull?.open && ["push", "force-push", "rebase"].includes(act.do)) return;
  ACTS[act.do](world, pull, act);
}
