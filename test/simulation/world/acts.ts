// What people and machines do. An act that is impossible as things stand does nothing.
import type { Act, CiStep } from "./history.ts";
import type { SimPull } from "./pull.ts";
import { PUSHES } from "./pushes.ts";
import { teamRunOn } from "./team.ts";
import { WORDS } from "./words.ts";
import { type Doing, HOUR, picked, type World } from "./world.ts";

const MACHINES: Record<string, Doing> = {
  "end-job"(world, _, { pick, conclusion }) {
    const running = world.runs.flatMap((run) => run.jobs.flatMap((job) => (job.conclusion ? [] : [{ run, job }])));
    const found = picked(running, pick);
    if (found) world.endJob(found.run, found.job, conclusion);
  },
  "re-run"(world, pull, { pick, which, job = 0 }) {
    const runs = world.runs.filter((run) => run.pull === pull && (run.jobs.length > 0 || run.plan === "failed"));
    const run = picked(runs, pick);
    if (!run || world.isUnderWay(run)) return;
    if (world.history.door === "action" && (which === "all" || run.plan === "failed")) {
      run.attempt++;
      return void world.events.push({ kind: "look", pull, group: run.group, run, words: run.words ?? "" });
    }
    const last = run.jobs.filter(({ attempt }) => attempt === run.attempt);
    const again =
      which === "one"
        ? [last[job % last.length]]
        : last.filter((job) => which === "all" || job.conclusion !== "success");
    if (again.length === 0) return;
    // The jobs that are kept are copied into the new attempt.
    const attempt = ++run.attempt;
    for (const job of last) {
      run.jobs.push({ ...job, id: ++world.order, attempt, conclusion: again.includes(job) ? null : job.conclusion });
    }
  },
  dispatch: (world, pull, { id = "" }) => void world.events.push({ kind: "look", pull, words: id }),
  /** From outside Actions. A status cannot say "skipped". */
  check(world, pull, { state, queued }) {
    const commit = (queued && world.queue.at(-1)?.commit) || pull.head;
    const kind = state === "skipped" ? "check-run" : "status";
    world.setCheck(commit.sha, { name: "e2e", kind, state, title: "", url: "", creator: "ci[bot]" });
    world.lookAt(commit);
  },
  "advance-ci": (world, _, how) => world.advanceTeam(how as CiStep),
  "cancel-ci": (world) => world.teamRuns.findLast(({ ended }) => !ended)?.cancel(),
  "re-run-ci"(world, pull, { which }) {
    const run = teamRunOn(world, pull.head);
    if (!run?.rerun(which as string)) return;
    const isAnnounced = ({ head, summaries }: SimPull) =>
      head === run.commit && summaries.at(-1)?.body.includes("being started");
    run.overtaken ||= world.busy.length > 0 || world.pulls.some(isAnnounced);
    run.tell();
  },
  /** Thirty days pass for the team's runs alone. */
  "age-ci"(world) {
    for (const run of world.teamRuns) run.old ||= run.ended;
  },
  outage: (world) => void (world.modelIsDown = !world.modelIsDown),
  "change-of-mind": (world) => void (world.modelSkipsAll = !world.modelSkipsAll),
  /** GitHub tells us nothing of this. */
  role: (world, _, { by, role }) =>
    void world.roleChanges.push({ login: by, role: role as string, order: ++world.order }),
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

const UNSETTLING = ["reject", "withdraw", "review", "label", "edit", "delete", "tamper"];

export const pullOf = (world: World, act: Act): SimPull => world.pulls[act.pull - 1] ?? world.focus;

export function perform(world: World, act: Act): void {
  world.trace?.(`${(world.now / 1000) % 10_000}s ${JSON.stringify(act)}`);
  const pull = pullOf(world, act);
  // A closed pull request's head no longer follows its branch.
  if (!pull?.open && ["push", "force-push", "rebase"].includes(act.do)) return;
  ACTS[act.do](world, pull, act);
  if (act.do in WORDS) pull.updatedAt = world.now;
  if (UNSETTLING.includes(act.do)) world.unsettled = ++world.order;
}
