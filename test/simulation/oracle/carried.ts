// When a pass or a signature of an earlier commit may stand for this one.
import type { Said, Shown, SimPull, Standing } from "../world/pull.ts";
import { type Commit, type Cycle, changeOf, configAt, HUGE, mergeBase, SCRIPT } from "../world/repository.ts";
import { teamRunOn } from "../world/team.ts";
import type { World } from "../world/world.ts";
import { asksFor, rejectedChange, rejectionsOn, summaryBefore } from "./said.ts";

type Version = Pick<Standing, "base" | "head">;

function differing(a: Record<string, string>, b: Record<string, string>): string[] {
  return Object.keys({ ...a, ...b }).filter((path) => a[path] !== b[path]);
}

/** Each changed file, from what to what. */
function editsOf({ base, head }: Version) {
  const from = mergeBase(base, head).files;
  return Object.fromEntries(changeOf(base, head).paths.map((path) => [path, `${from[path]} > ${head.files[path]}`]));
}

/** A file that both sides changed is like neither's. */
function treeOf({ base, head }: Version) {
  const from = mergeBase(base, head).files;
  const merged = (path: string) =>
    [from[path], head.files[path]].includes(base.files[path])
      ? head.files[path]
      : `${base.files[path]} + ${head.files[path]}`;
  return { ...base.files, ...Object.fromEntries(changeOf(base, head).paths.map((path) => [path, merged(path)])) };
}

export const betweenChanges = (then: Version, now: Version) => differing(editsOf(then), editsOf(now));

/** What the head was merged into for a cycle that has passed. Nobody can know that of an outside check that is behind. */
export function testedBases(world: World, pull: SimPull, { run, jobs, text }: Cycle): Commit[] {
  const { base, head } = pull.standing;
  if (run) return pull.starts.filter((start) => start.head === head && start.text === text).map(({ base }) => base);
  return [mergeBase(base, head) === base && base, jobs && teamRunOn(world, head).base].filter(Boolean);
}

/** Selection skips the cycle for these files. If that takes the model, it was shown them all and said so. */
function isUntouched(world: World, pull: SimPull, cycle: Cycle, paths: string[]): boolean {
  const bears = (path: string) =>
    [cycle.path, HUGE].includes(path) ||
    /^\.(github|claude)\//.test(path) ||
    (path === SCRIPT && cycle.run?.includes(path));
  if (cycle.always || paths.some(bears)) return false;
  if (paths.length === 0 || !cycle.concerns) return true;
  return world.skipsSince.some(
    ({ text, change, shown }) =>
      text === cycle.text && change === pull.standing.change && paths.every((path) => shown.includes(path)),
  );
}

const isAllowed = (world: World, pull: SimPull, cycle: Cycle, from: number) =>
  configAt(pull.standing.rules)["carry-over"] &&
  !rejectionsOn(world, pull).some(({ order }) => order > from) &&
  !pull.said.some((said) => said.order > from && asksFor(world, pull, said, cycle.id));

const lastFailure = ({ kept }: SimPull, { id }: Cycle): Shown | undefined =>
  kept.shown.findLast(({ rows }) => /^(Failed|Timed out)/.test(rows.get(id)?.result));

export function isPassCarried(world: World, pull: SimPull, cycle: Cycle): boolean {
  const { head, baseBranch, change } = pull.standing;
  const failure = lastFailure(pull, cycle);
  // As with a pass of its own, the base may move on once the head has been judged.
  const mayBeJudged = (then: Shown) => pull.since({ order: then.read }).filter((now) => now.head === head);
  return pull.summaries.some(
    (then) =>
      then.head !== head &&
      then.baseBranch === baseBranch &&
      isAllowed(world, pull, cycle, then.order) &&
      !rejectionsOn(world, pull).some((rejection) => rejectedChange(pull, rejection) === then.change) &&
      !(failure && (failure.order > then.order || (failure.change === change && then.change !== change))) &&
      then.passes.some(
        ({ text, base }) =>
          text === cycle.text &&
          mayBeJudged(then).some((now) =>
            isUntouched(world, pull, cycle, differing(treeOf({ base, head: then.head }), treeOf(now))),
          ),
      ),
  );
}

/** The earlier change from which this approval of a cycle is carried. */
export function carriedFrom(world: World, pull: SimPull, approval: Said, cycle: Cycle): string | undefined {
  if (!isAllowed(world, pull, cycle, approval.order)) return undefined;
  const failure = lastFailure(pull, cycle);
  const cameLater = pull.kept.shown.every(({ change, read }) => change !== failure?.change || read > approval.order);
  const signed = [
    summaryBefore(pull, approval, approval.commit) ?? [],
    pull.standings.filter(({ head }) => head === approval.commit),
  ].flat();
  return signed.find(
    (then) =>
      then.target === pull.standing.target &&
      !(failure && cameLater && failure.change !== then.change) &&
      isUntouched(world, pull, cycle, betweenChanges(then, pull.standing)),
  )?.change;
}
