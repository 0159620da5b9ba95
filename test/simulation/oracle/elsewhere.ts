// A rejection follows the work into other pull requests.
import { type Said, type SimPull, US } from "../world/pull.ts";
import { commitsOver } from "../world/repository.ts";
import type { World } from "../world/world.ts";
import { rejectedChange, rejectionsOn } from "./said.ts";

/** The order from which a look at another pull request could find this rejection. */
function findableFrom(rejection: Said, other: SimPull, holdsHead: boolean): number {
  const sentBack = other.labelEvents.find(({ label, actor }) => label === "verify:todo" && actor.login === US);
  const onRecord = Math.max(other.kept.recorded.get(rejection)?.order ?? Infinity, sentBack?.order ?? Infinity);
  // Nothing looks at a closed pull request, so a rejection may be in its conversation alone.
  const isInConversation = other.comments.some(({ id, place }) => id === rejection.comment && place === "conversation");
  const isLeftBehind = !other.open && holdsHead && isInConversation && !rejection.gone;
  return Math.min(onRecord, isLeftBehind ? Math.max(other.closed, rejection.order) : Infinity);
}

function follows(rejection: Said, other: SimPull, pull: SimPull, known: number, settled: boolean): boolean {
  const change = rejectedChange(other, rejection);
  const isAnswered = other.said.some(({ kind, order }) => kind === "approve" && order > rejection.order);
  if (change === undefined || isAnswered || other.tampered > 0) return false;

  const { base, head, paths } = pull.standing;
  const commits = [head, ...commitsOver(base, head)];
  const stillThere = other.since(rejection).every((then) => then.head === other.head && then.change === change);
  const holdsHead = stillThere && commits.includes(other.head);
  const recorded = other.kept.recorded.get(rejection);
  const hasPassed = other.kept.shown.some(({ order, body }) => order > rejection.order && body.includes("### ✅"));
  const holdsCommit = other.kept.shown.some(
    (shown) => shown.order <= recorded?.order && shown.change === change && commits.includes(shown.head),
  );
  const holdsFile =
    recorded?.change === change &&
    recorded.paths.some((path) => paths.includes(path) && recorded.head.files[path] === head.files[path]);
  const isSame = change === pull.standing.change;
  if (!isSame && (hasPassed || !(holdsHead || holdsCommit || holdsFile))) return false;

  const from = findableFrom(rejection, other, holdsHead);
  // A new rejection wakes the pull requests that hold its commit. Any other finds it at its next push or sweep.
  const isWoken =
    holdsHead && recorded && pull.since(rejection).every((then) => then.head === head && then.base === base);
  return from < known || (settled && isWoken && from < Infinity);
}

/** The order of the last rejection that this work met in another pull request; 0 if there is none. */
export function rejectedElsewhere(world: World, pull: SimPull, settled: boolean): number {
  const known = Math.max(world.swept, pull.standings.find(({ head }) => head === pull.head).order);
  const found = world.pulls
    .filter((other) => other !== pull)
    .flatMap((other) => rejectionsOn(world, other).filter((one) => follows(one, other, pull, known, settled)));
  return Math.max(0, ...found.map(({ order }) => order));
}
