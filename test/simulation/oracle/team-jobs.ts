// What the team's own checks truly came to, and when the gate may start their jobs.
import type { SimPull } from "../world/pull.ts";
import { type Commit, CYCLES, type CycleSpec } from "../world/repository.ts";
import { type TeamRun, teamRunOn } from "../world/team.ts";
import type { World } from "../world/world.ts";

/** Of a cycle's outside check, and of each leg and called job of its jobs. Undefined for one that has not come. */
export function checkStates(world: World, { check, jobs = [] }: CycleSpec, commit: Commit, event?: string) {
  if (check) return [world.checkOn(commit, check)?.state];
  return jobs.flatMap((job) => teamRunOn(world, commit, event)?.statesOf(job));
}

/** A rerun needs a request: a person's, or a selected cycle's whose job was left out. */
export function isRerunTooMany(world: World, pull: SimPull, run: TeamRun): boolean {
  const selected = CYCLES.filter(
    ({ id, jobs }) =>
      jobs &&
      pull.summaries.some(({ head, rows }) => head === run.commit && rows.has(id) && rows.get(id).icon !== "➖"),
  );
  const requests = pull.said.filter(({ kind }) => kind === "verify").length + pull.dispatches + selected.length;
  // The record forgets what it asked for if it is lost or overwritten, or the head goes away and comes back.
  const lives = pull.pushes.filter(({ after }) => after === run.commit).length + pull.losses + world.overlaps;
  return run.asked.filter((one) => one.pull === pull && one.began).length > requests * lives;
}

/** Once all is quiet, a job that a selected cycle needs is only still left out if starting it did not help. */
export function isNeverStarted(world: World, pull: SimPull, { jobs = [] }: CycleSpec): boolean {
  const run = teamRunOn(world, pull.head);
  if (!jobs.some((job) => run.leftOut.has(job) && run.statesOf(job).some((state) => state !== "success"))) return false;
  const wasAsked = run.asked.some((one) => one.pull === pull || one.began);
  return !run.overtaken && !(wasAsked && (run.old || run.lied || run.pull !== pull));
}
