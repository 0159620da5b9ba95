// The lower bound: a checklist that was signed stays signed while the change, its text and the terms stay the same.
// With carry-over, it and a pass also outlast a harmless push.
import type { Shown, SimPull, Standing } from "../world/pull.ts";
import { CYCLES, configAt, cycleFile, cyclesAt, differences, HUGE } from "../world/repository.ts";
import type { World } from "../world/world.ts";
import { betweenChanges } from "./carried.ts";
import { summaryBefore } from "./said.ts";

const CHECKLISTS = ["review", ...CYCLES.filter(({ boxes }) => boxes).map(({ id }) => id)];

/** All that a signature may be bound to. The causes of `review` include what is protected, and what the cycles run. */
function termsOf(id: string, { change, target, rules }: Shown): string {
  const { approval, check, protect } = configAt(rules);
  const text =
    id === "review" ? [protect, cyclesAt(rules).flatMap(({ run }) => run ?? [])] : rules.files[cycleFile(id)];
  return JSON.stringify([change, target, approval, check, text]);
}

/** And not carried there, which a `/verify ID` or a failure may end. */
const isSignedThere = ({ rows }: Shown, id: string) =>
  rows.get(id)?.icon === "✅" && !/approved by .* on /i.test(rows.get(id).result);

/** A request for changes may reject too, and may have been read before it was dismissed. */
const mayBeRejected = ({ said, comments }: SimPull) =>
  said.some(({ kind }) => kind === "reject") || comments.some(({ review }) => review && review.state !== "APPROVED");

/** The checklist that this summary asks for again, with no cause. */
export function needlessWait(world: World, pull: SimPull, earlier: Shown[], now: Shown): string | undefined {
  // A rejection in another pull request may be found at any time.
  const mayFindRejection = world.pulls.some((other) => other !== pull && mayBeRejected(other));
  const undisturbed = now.draft
    ? []
    : earlier.filter(({ read, planned, draft }) => read >= world.unsettled && planned && !draft);
  return CHECKLISTS.find((id) => {
    if (!now.rows.has(id) || (id === "review" && mayFindRejection)) return false;
    const signed = undisturbed.filter((then) => isSignedThere(then, id) && termsOf(id, then) === termsOf(id, now));
    if (signed.some(({ head, rules }) => head !== now.head || rules !== now.rules))
      world.reached.add("an approval that had to stay");
    return signed.length > 0 && now.rows.get(id).icon === "👀";
  });
}

/** No cycle's `Paths:`, `When:` or script has to do with these, but for an advisory one's. */
const isHarmless = (path: string) => path === "c.js" || path === "other.js";

/** The last summary with this row, if nothing has happened since but harmless pushes, and nothing before casts doubt. */
function undoubted(world: World, pull: SimPull, earlier: Shown[], id: string, row: RegExp): Shown | undefined {
  const then = earlier.findLast(({ rows }) => row.test(rows.get(id)?.result));
  if (!then || !configAt(then.rules)["carry-over"]) return undefined;
  const isCalm =
    world.unsettled + world.overlaps + pull.dispatches === 0 &&
    !world.reached.has("a fallback") &&
    world.runs.every(({ attempt, jobs }) => attempt === 1 && jobs.every((job) => job.conclusion !== "failure")) &&
    pull.standings.every(({ baseBranch, paths }) => baseBranch === "main" && !paths.includes(HUGE)) &&
    pull.said.every(
      (said) => said.kind === "approve" && summaryBefore(pull, said, said.commit)?.change === then.change,
    );
  const isHarmlessSince = (now: Standing) =>
    [...betweenChanges(then, now), ...differences(then.base, now.base)].every(isHarmless);
  return isCalm && pull.since({ order: then.read + 1 }).every(isHarmlessSince) ? then : undefined;
}

/** The checklist that this summary asks for again, though its signature should have been carried. A draft asks nobody. */
export function uncarriedSignature(world: World, pull: SimPull, earlier: Shown[], now: Shown): string | undefined {
  if (now.draft) return undefined;
  return cyclesAt(now.rules).find(({ id }) => {
    const then = now.planned && undoubted(world, pull, earlier, id, /approved by (?!.*( on |waits))/i);
    if (then && then.change !== now.change) world.reached.add("an approval that had to be carried");
    return then && now.rows.get(id)?.icon === "👀";
  })?.id;
}

/** We start this cycle, though its pass should have been carried. */
export function isNeedlessRun(world: World, pull: SimPull, earlier: Shown[], id: string): boolean {
  const then = !CYCLES.find((cycle) => cycle.id === id).always && undoubted(world, pull, earlier, id, /^Passed(?! on)/);
  if (!then) return false;
  const start = pull.starts.findLast(({ text }) => text === then.rules.files[cycleFile(id)]);
  return (
    start?.head === then.head &&
    pull.standing.head !== then.head &&
    pull.since({ order: then.read + 1 }).every((now) => {
      const moved = differences(start.base, now.base);
      // What a merge makes of a file that both sides changed is a doubt.
      return moved.every(isHarmless) && !betweenChanges(then, now).some((path) => moved.includes(path));
    })
  );
}
