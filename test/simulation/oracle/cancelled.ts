// Which of our own jobs we must cancel, and that doing so costs nobody a verdict.
import type { Shown, SimPull } from "../world/pull.ts";
import type { Job, World } from "../world/world.ts";

/** The running jobs of the last start on record, which a push or a close would make pointless. */
export function awaitedJobs(world: World, pull: SimPull): Job[] {
  const start = pull.starts.at(-1);
  if (!pull.open || pull.recordIsLost || start?.head !== pull.head || !pull.kept.recorded.has(start)) return [];
  const isAwaited = (job: Job) => pull.kept.shown.at(-1).rows.get(job.name.split(" ")[2])?.result.startsWith("Running");
  return world.runs[start.run - 1].jobs.filter((job) => job.conclusion === null && isAwaited(job));
}

/** A summary says that a cycle's job was cancelled, and nobody but we cancelled one. */
export function blamesOurCancelling(world: World, pull: SimPull, { rows }: Shown): boolean {
  if (world.overlaps > 0 || ![...rows.values()].some(({ result }) => result.startsWith("Cancelled"))) return false;
  const jobs = world.runs.flatMap((run) => (run.pull === pull ? run.jobs : []));
  return jobs.every(({ conclusion, dropped }) => conclusion !== "cancelled" || dropped);
}
