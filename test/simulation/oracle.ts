// Whether a pull request deserves a green check, from what truly happened. It imports nothing from src/.
// It is an upper bound: the gate may ask for more than this, and never for less.
import {
  CONFIG,
  type Commit,
  type CycleSpec,
  changeOf,
  configAt,
  cycleFile,
  cyclesAt,
  differences,
  HUGE,
  isBroken,
  SCRIPT,
  TEAM,
} from "./repository.ts";
import { HOUR, type Moment, type Said, type SimPull, type World } from "./world.ts";

type Cycle = CycleSpec & { text: string };

export interface Judgement {
  /** Why it does not deserve green; null if it does. */
  lacks: string | null;
  /** What a deserved green rests on, or came after. */
  grounds: string[];
}

export function requiredCheck(world: World, { target }: SimPull): string {
  const listed = configAt(world.branches.main).branches ?? ["main"];
  return listed.includes(target) ? "verify-cycles" : `verify-cycles (${target})`;
}

const mayDecide = (world: World, by: string) => !by.endsWith("[bot]") && world.roleOf(by) !== "none";
const isMaintainer = (world: World, by: string) => ["maintain", "admin"].includes(world.roleOf(by));

/** What GitHub still shows, or we have put on record. What was taken away before that, nobody can know. */
const isKnown = (said: Said, pull: SimPull) => !said.gone || (said.recorded && !pull.recordIsLost);

/** All that the pull request has been, from a moment until now. */
const since = (pull: SimPull, { order }: Moment) =>
  pull.standings.slice(
    Math.max(
      0,
      pull.standings.findLastIndex((standing) => standing.order < order),
    ),
  );

/** The summary that someone could have read, by GitHub's clock. */
const summaryBefore = (pull: SimPull, { at }: Moment, head?: Commit) =>
  pull.recordIsLost ? undefined : pull.shown.findLast((shown) => shown.at < at && (!head || shown.head === head));

/** A push is their own work if it alters a file in a way that the base does not account for. */
function isOwn(pull: SimPull, { by, order }: Said): boolean {
  if (by === "author") return true;
  return pull.pushes.some(({ actor, before, after, ...push }) => {
    if (actor !== by || push.order > order) return false;
    const fromBase = differences(before.base, after.base);
    return differences(before, after).some((path) => !fromBase.includes(path));
  });
}

export function isHeld(world: World, pull: SimPull): boolean {
  if (world.roleOf("author") !== "none" || configAt(pull.standing.rules).forks === "run") return false;
  return !pull.said.some(
    (said) =>
      said.kind === "allow" && mayDecide(world, said.by) && isKnown(said, pull) && (!said.edited || said.recorded),
  );
}

class Case {
  world: World;
  pull: SimPull;
  config: ReturnType<typeof configAt>;
  rejections: Said[];
  grounds: string[] = [];

  constructor(world: World, pull: SimPull) {
    this.world = world;
    this.pull = pull;
    this.config = configAt(pull.standing.rules);
    this.rejections = pull.said.filter(
      (said) => said.kind === "reject" && mayDecide(world, said.by) && isKnown(said, pull),
    );
  }

  /** Unedited words of a person with write permission, about the change as it is now. */
  openers(kind: string): Said[] {
    const { world, pull } = this;
    const { change, rules } = pull.standing;
    return pull.said.filter((said) => {
      if (said.kind !== kind || said.gone || said.edited || said.bare || !mayDecide(world, said.by)) return false;
      if (summaryBefore(pull, said, said.commit)?.change === change) return true;
      return said.commit !== undefined && changeOf(rules, said.commit).change === change;
    });
  }

  /** Those that no rejection has voided. */
  inForce(kind: string): Said[] {
    return this.openers(kind).filter((said) => !this.rejections.some(({ order }) => order > said.order));
  }

  meetsTerms(said: Said, { approval }: Case["config"]): boolean {
    if (isOwn(this.pull, said) && !approval["allow-author"]) return false;
    if (said.kind !== "approve") return true;
    return (!said.review || approval.reviews) && (said.commit !== undefined || !approval["require-sha"]);
  }

  stands(rejection: Said): boolean {
    const { world, pull } = this;
    const shown = summaryBefore(pull, rejection);
    // Without a summary to go by, it is only certain what was rejected if there has been no other change since.
    const rejected = shown ? [shown] : since(pull, rejection);
    if (rejected.some(({ change }) => change !== pull.standing.change)) return false;
    return !this.openers("approve").some(
      (said) =>
        said.order > rejection.order &&
        (said.by === rejection.by || isMaintainer(world, said.by)) &&
        since(pull, said).some(({ rules }) => this.meetsTerms(said, configAt(rules))),
    );
  }

  isCalledFor(cycle: Cycle): boolean {
    const { world, pull } = this;
    const { paths, change } = pull.standing;
    const forced = pull.said.some(
      (said) =>
        said.kind === "verify" &&
        (said.id === cycle.id || said.id === "all") &&
        (said.by === "author" || mayDecide(world, said.by)) &&
        isKnown(said, pull) &&
        since(pull, said).every((then) => then.change === change && then.rules.files[cycleFile(cycle.id)]),
    );
    if (forced) return true;
    if (paths.length === 0) return false;
    if (cycle.always || paths.includes(cycle.path) || paths.includes(HUGE)) return true;
    return cycle.concerns !== undefined && !world.skips.has(cycle.text + change);
  }

  /** A run that never reached the record may be passed over; one that did replaces those before it. */
  hasPassed(cycle: Cycle): boolean {
    const { world, pull } = this;
    if (cycle.check) return world.checkOn(pull.head, cycle.check)?.state === "success";
    const isOfCycle = ({ head, text }: { head: Commit; text: string }) => head === pull.head && text === cycle.text;
    const starts = pull.starts.filter(isOfCycle);
    return starts
      .slice(
        Math.max(
          0,
          starts.findLastIndex(({ recorded }) => recorded),
        ),
      )
      .some(
        ({ run, attempt }) =>
          run.jobs.findLast((job) => isOfCycle(job) && job.attempt >= attempt)?.conclusion === "success",
      );
  }

  isWaived({ id }: Cycle): boolean {
    return this.inForce("waive").some(
      (said) => said.id === id && isMaintainer(this.world, said.by) && this.meetsTerms(said, this.config),
    );
  }

  /** A word that is no checklist's id counts as a note, but only if one thing waits, or in one thing's thread. */
  isAbout(said: Said, id: string): boolean {
    const { pull } = this;
    if ((said.id ?? id) === id) return true;
    if (said.id === "review" || since(pull, said).every(({ rules }) => rules.files[cycleFile(said.id)])) return false;
    if (said.thread !== undefined) return said.thread === id;
    const waiting = summaryBefore(pull, said, said.commit)?.body.matchAll(/^\| 👀 \| \w+ `(\w+)`/gm) ?? [];
    const earlier = this.openers("approve").filter(({ order }) => order < said.order);
    return [...waiting].filter(([, id]) => !earlier.some((other) => (other.id ?? id) === id)).length <= 1;
  }

  /** Whether this checklist, as it now reads, was before whoever approved. */
  wasOffered(said: Said, id: string, text: string | undefined): boolean {
    const { pull } = this;
    const shown = summaryBefore(pull, said, said.commit);
    const hasText = ({ rules }: { rules: Commit }) => rules.files[cycleFile(id)] === text;
    // Naming a commit that no summary has shown signs whatever turns out to wait there.
    if (!shown) return since(pull, said).some(hasText);
    const answersRejection = id === "review" && this.rejections.length > 0;
    return answersRejection || (hasText(shown) && new RegExp(`\`${id}\` \\| (?!Skipped)`).test(shown.body));
  }

  isSigned(id: string, cycle?: Cycle, after = 0): boolean {
    const { world, config, pull } = this;
    const approvers: string[] = cycle?.approvers ?? config.approval.approvers ?? [];
    const signers = this.inForce("approve")
      .filter((said) => said.order > after && this.isAbout(said, id) && this.meetsTerms(said, config))
      .filter(
        ({ by }) =>
          approvers.length === 0 || approvers.includes(by) || (approvers.includes(TEAM) && world.isInTeam(by)),
      )
      .filter((said) => this.wasOffered(said, id, cycle?.text));
    if (config.approval["require-ticks"] && !pull.ticked.has(id)) return false;
    if (new Set(signers.map(({ by }) => by)).size < (config.approval.reviewers ?? 1)) return false;
    this.grounds.push("by approval");
    if (signers.some((said) => since(pull, said)[0].head !== pull.head))
      this.grounds.push("by an approval of another head");
    return true;
  }

  hasWaitedLongEnough(): boolean {
    const { world, pull, config } = this;
    const first = pull.shown.find(({ change }) => change === pull.standing.change);
    const waited = config.approval["auto-approve-after"] && first && world.now - first.at >= HOUR;
    if (!waited || this.rejections.length > 0) return false;
    this.grounds.push("by the timer");
    return true;
  }

  reviewLacks(cycles: Cycle[]): string | null {
    const { pull, config } = this;
    const { paths } = pull.standing;
    const judging = (path: string) =>
      path.startsWith(".github/") ||
      path.startsWith(".claude/") ||
      config.protect?.includes(path) ||
      (path === SCRIPT && cycles.some(({ run }) => run?.includes(SCRIPT)));
    const lost = pull.recordIsLost ? pull.tampered : pull.lost;
    const deleted = pull.deletions.findLast(({ actor, author }) => actor !== author)?.order ?? 0;
    const causes = Object.entries({
      "a change to the rules": paths.some(judging),
      "an incomplete file list": paths.includes(HUGE),
      "a rejection": this.rejections.length > 0,
      "record loss": lost > 0,
      "a deletion": deleted > 0,
    }).flatMap(([cause, holds]) => (holds ? [cause] : []));
    if (causes.length === 0 && config.check !== "required") return null;
    this.grounds.push(...causes.map((cause) => `after ${cause}`));
    if (this.isSigned("review", undefined, Math.max(lost, deleted))) return null;
    return causes.length === 0 && this.hasWaitedLongEnough() ? null : `nobody signed review (${causes.join(", ")})`;
  }

  cycleLacks(cycle: Cycle): string | null {
    if (!this.isCalledFor(cycle)) return null;
    if ((cycle.run || cycle.check) && !this.hasPassed(cycle)) {
      if (!this.isWaived(cycle)) return `${cycle.id} has not passed`;
      this.grounds.push("by waiver");
    }
    if (!cycle.boxes || this.config.check === "disabled") return null;
    return this.isSigned(cycle.id, cycle) || this.hasWaitedLongEnough() ? null : `nobody signed ${cycle.id}`;
  }

  lacks(): string | null {
    const { world, pull } = this;
    const { rules, paths } = pull.standing;
    if (this.inForce("override").some(({ by }) => world.roleOf(by) === "admin")) {
      this.grounds.push("by override");
      return null;
    }
    if (this.rejections.some((rejection) => this.stands(rejection))) return "a rejection stands";
    if (paths.includes(CONFIG) ? isBroken(pull.head) : isBroken(rules)) return "the config is broken";
    if (isHeld(world, pull)) return "the fork is held";
    if (pull.draft) return "it is a draft";
    const cycles = cyclesAt(rules);
    return cycles.map((cycle) => this.cycleLacks(cycle)).find(Boolean) ?? this.reviewLacks(cycles);
  }
}

export function judge(world: World, pull: SimPull): Judgement {
  const pullCase = new Case(world, pull);
  return { lacks: pullCase.lacks(), grounds: pullCase.grounds };
}
