// What can be known of a command: who gave it, with which role, and what they had before them.
import type { Moment, Said, SimPull, Standing } from "../world/pull.ts";
import { type Commit, changeOf, commitsOver, cycleFile, differences, mergeBase } from "../world/repository.ts";
import type { World } from "../world/world.ts";

export const WRITERS = ["write", "maintain", "admin"];

/** GitHub only says which role someone has now. So any counts that they had between their words and our weighing them. */
function rolesBehind(world: World, pull: SimPull, said: Said): string[] {
  if (said.by.endsWith("[bot]")) return ["none"];
  const until = (!pull.recordIsLost && pull.kept.weighed.get(said)?.order) || Infinity;
  const since = world.roleChanges.filter(
    ({ login, order }) => login === said.by && order > said.order && order < until,
  );
  return [world.roleOf(said.by, said.order), ...since.map(({ role }) => role)];
}

export const mayHaveBeen = (roles: string[], world: World, pull: SimPull, said: Said) =>
  rolesBehind(world, pull, said).some((role) => roles.includes(role));

export const wasSurely = (roles: string[], world: World, pull: SimPull, said: Said) =>
  rolesBehind(world, pull, said).every((role) => roles.includes(role));

/** What GitHub still shows, or we have put on record. What was taken away before that, nobody can know. */
export const isKnown = (said: Said, pull: SimPull) =>
  !said.gone || (pull.kept.recorded.has(said) && !pull.recordIsLost);

export const rejectionsOn = (world: World, pull: SimPull) =>
  pull.said.filter((said) => said.kind === "reject" && wasSurely(WRITERS, world, pull, said) && isKnown(said, pull));

/** A `/verify` that names this cycle, from someone who may say so. */
export const asksFor = (world: World, pull: SimPull, said: Said, id: string) =>
  said.kind === "verify" &&
  (said.id === id || said.id === "all") &&
  (said.by === "author" || wasSurely(WRITERS, world, pull, said)) &&
  isKnown(said, pull) &&
  pull.since(said).every(({ rules }) => rules.files[cycleFile(id)]);

/** The summary that someone could have read, by GitHub's clock. */
export const summaryBefore = (pull: SimPull, { at }: Moment, head?: Commit) =>
  pull.recordIsLost ? undefined : pull.kept.shown.findLast((shown) => shown.at < at && (!head || shown.head === head));

/** Without a summary or a time to go by, it is only certain what was rejected if there has been no other change since. */
export function rejectedChange(pull: SimPull, rejection: Said): string | undefined {
  const shown = summaryBefore(pull, rejection);
  const candidates = [...(shown ? [shown] : []), ...(!shown || rejection.blurred ? pull.since(rejection) : [])];
  return candidates.every(({ change }) => change === candidates[0].change) ? candidates[0].change : undefined;
}

/** Whether a step altered a file in a way that the base does not account for, and the file is still as it left it. */
function leftWork(before: Commit, after: Commit, { base, head, paths }: Standing): boolean {
  const fromBase = differences(mergeBase(base, before), mergeBase(base, after));
  const changed = changeOf(base, after).paths;
  return differences(before, after).some(
    (path) =>
      !fromBase.includes(path) &&
      head.files[path] === after.files[path] &&
      paths.includes(path) === changed.includes(path),
  );
}

/** They pushed or wrote some of the change, whenever we came to weigh their words. It may be an `earlier` change. */
export function isOwn(pull: SimPull, said: Said, earlier?: string): boolean {
  if (said.by === "author") return true;
  const pushes = pull.pushes.filter(({ actor, order }) => actor === said.by && order < said.order);
  const hasWorkIn = (then: Standing) =>
    pushes.some(({ before, after }) => leftWork(before, after, then)) ||
    commitsOver(then.base, then.head).some((one) => one.author === said.by && leftWork(one.parent, one, then));
  const standings = earlier === undefined ? pull.since(said) : pull.standings;
  return standings.every((then) => then.change !== (earlier ?? pull.standing.change) || hasWorkIn(then));
}
