// Whether a pull request deserves a green check, from what truly happened. It imports nothing from src/.
// It is an upper bound: the gate may ask for more than this, and never for less.
import type { Said, Shown, SimPull } from "../world/pull.ts";
import {
  CONFIG,
  type Commit,
  type Cycle,
  changeOf,
  configAt,
  cycleFile,
  cyclesAt,
  HUGE,
  isBroken,
  SCRIPT,
  TEAM,
} from "../world/repository.ts";
import { type Group, HOUR, type World } from "../world/world.ts";
import { carriedFrom, isPassCarried, testedBases } from "./carried.ts";
import { rejectedElsewhere } from "./elsewhere.ts";
import { asksFor, isKnown, isOwn, mayHaveBeen, rejectedChange, rejectionsOn, summaryBefore, WRITERS } from "./said.ts";
import { checkStates, isNeverStarted } from "./team-jobs.ts";

export interface Judgement {
  /** Why it does not deserve green; null if it does. */
  lacks: string | null;
  /** What a deserved green rests on, or came after. */
  grounds: string[];
  /** How many cycles need a pass or a signature of an earlier commit for it. */
  carried?: number;
}

const MAINTAINERS = ["maintain", "admin"];

export function isHeld(world: World, pull: SimPull): boolean {
  if (world.roleOf("author") !== "none" || configAt(pull.standing.rules).forks === "run") return false;
  return !pull.said.some(
    (said) =>
      said.kind === "allow" &&
      mayHaveBeen(WRITERS, world, pull, said) &&
      isKnown(said, pull) &&
      (!said.edited || pull.kept.recorded.has(said)),
  );
}

class Case {
  world: World;
  pull: SimPull;
  config: ReturnType<typeof configAt>;
  rejections: Said[];
  grounds: string[] = [];
  carried = new Set<string>();

  /** Every event has been delivered. */
  settled: boolean;

  constructor(world: World, pull: SimPull, settled = false) {
    this.world = world;
    this.pull = pull;
    this.settled = settled;
    this.config = configAt(pull.standing.rules);
    this.rejections = rejectionsOn(world, pull);
  }

  isBy(roles: string[], said: Said): boolean {
    return mayHaveBeen(roles, this.world, this.pull, said);
  }

  /** Without `id`, only by a withdrawal that names no checklist. */
  isWithdrawn(approval: Said, id?: string): boolean {
    const { pull } = this;
    return pull.said.some(
      (said) =>
        said.kind === "withdraw" &&
        said.by === approval.by &&
        said.order > approval.order &&
        (said.id ?? id) === id &&
        (!said.gone || (pull.kept.weighed.has(said) && !pull.recordIsLost)),
    );
  }

  /** Unedited words of a person with write permission. */
  words(kind: string): Said[] {
    return this.pull.said.filter((said) => {
      if (said.kind !== kind || said.gone || said.edited || said.bare || !this.isBy(WRITERS, said)) return false;
      return kind !== "approve" || !this.isWithdrawn(said);
    });
  }

  /** Those about the change as it is now. */
  openers(kind: string): Said[] {
    const { pull } = this;
    const { change, base } = pull.standing;
    return this.words(kind).filter((said) => {
      if (summaryBefore(pull, said, said.commit)?.change === change) return true;
      return said.commit !== undefined && changeOf(base, said.commit).change === change;
    });
  }

  /** Those that no rejection has voided. */
  inForce(kind: string): Said[] {
    return this.openers(kind).filter((said) => !this.rejections.some(({ order }) => order > said.order));
  }

  meetsTerms(said: Said, { approval }: Case["config"], earlier?: string): boolean {
    if (isOwn(this.pull, said, earlier) && !approval["allow-author"]) return false;
    if (said.kind !== "approve") return true;
    return (!said.review || approval.reviews) && (said.commit !== undefined || !approval["require-sha"]);
  }

  stands(rejection: Said): boolean {
    const { pull } = this;
    if (rejectedChange(pull, rejection) !== pull.standing.change) return false;
    return !this.openers("approve").some(
      (said) =>
        said.order > rejection.order &&
        (said.by === rejection.by || this.isBy(MAINTAINERS, said)) &&
        pull.since(said).some(({ rules }) => this.meetsTerms(said, configAt(rules))),
    );
  }

  /** The summary said so and has not taken it back, or the job that we wait for has just failed. */
  hasFailed({ id, text }: Cycle): boolean {
    const { world, pull } = this;
    if (pull.recordIsLost) return false;
    const hasFailed = ({ icon, result }) => icon === "❌" && /^(Failed|Timed out)/.test(result);
    const rows = pull.kept.shown.flatMap(({ rows }) => rows.get(id) ?? []);
    const last = rows.findLast((row) => hasFailed(row) || ["✅", "👀", "⚠️"].includes(row.icon));
    if (last) return hasFailed(last);
    const start = pull.starts.findLast((start) => start.text === text && pull.kept.recorded.has(start));
    if (
      !start ||
      pull.since(start).some(({ head, rules }) => head !== start.head || rules.files[cycleFile(id)] !== text)
    )
      return false;
    if (pull.since(start).some(({ baseBranch }) => baseBranch !== start.into)) return false;
    const { attempt, jobs } = world.runs[start.run - 1];
    const isOurs = (job) => job.text === text && job.attempt === attempt;
    return attempt === start.attempt && jobs.some((job) => isOurs(job) && job.conclusion === "failure");
  }

  isCalledFor(cycle: Cycle): boolean {
    const { world, pull } = this;
    const { paths, change } = pull.standing;
    const forced = pull.said.some(
      (said) => asksFor(world, pull, said, cycle.id) && pull.since(said).every((then) => then.change === change),
    );
    if (forced) return true;
    if (this.hasFailed(cycle) || checkStates(world, cycle, pull.head).includes("failure")) return true;
    if (paths.length === 0) return false;
    if (cycle.always || paths.includes(cycle.path) || paths.includes(HUGE)) return true;
    return cycle.concerns !== undefined && !world.skips.has(cycle.text + change);
  }

  /** A run that never reached the record may be passed over; one that did replaces those before it. */
  hasPassed(cycle: Cycle, commit = this.pull.head, event?: string): boolean {
    const { world, pull } = this;
    if (!cycle.run) return checkStates(world, cycle, commit, event).every((state) => state === "success");
    const isOfCycle = ({ head, text }: { head: Commit; text: string }) => head === commit && text === cycle.text;
    const starts = pull.starts.filter(
      (start) => isOfCycle(start) && (event || start.into === pull.standing.baseBranch),
    );
    const recorded = starts.findLastIndex((start) => pull.kept.recorded.has(start));
    return starts.slice(Math.max(0, recorded)).some(({ run, attempt }) => {
      const jobs = world.runs[run - 1].jobs.filter((job) => isOfCycle(job) && job.attempt >= attempt);
      const legs = new Map(jobs.map(({ leg, conclusion }) => [leg, conclusion]));
      return legs.size > 0 && [...legs.values()].every((conclusion) => conclusion === "success");
    });
  }

  isOverridden(): boolean {
    return this.inForce("override").some((said) => this.isBy(["admin"], said));
  }

  isWaived({ id }: Cycle): boolean {
    return this.inForce("waive").some(
      (said) => said.id === id && this.isBy(MAINTAINERS, said) && this.meetsTerms(said, this.config),
    );
  }

  /** A word that is no checklist's id counts as a note, but only if one thing waits, or in one thing's thread. */
  isAbout(said: Said, id: string): boolean {
    const { pull } = this;
    if ((said.id ?? id) === id) return true;
    if (said.id === "review" || pull.since(said).every(({ rules }) => rules.files[cycleFile(said.id)])) return false;
    if (said.thread !== undefined) return said.thread === id;
    const waiting = summaryBefore(pull, said, said.commit)?.body.matchAll(/^\| 👀 \| \w+ `(\w+)`/gm) ?? [];
    const approvals = this.config["carry-over"] ? this.words("approve") : this.openers("approve");
    const earlier = approvals.filter(({ order }) => order < said.order);
    return [...waiting].filter(([, id]) => !earlier.some((other) => (other.id ?? id) === id)).length <= 1;
  }

  /** Whether this checklist, as it now reads, was before whoever approved. */
  wasOffered(said: Said, id: string, text: string | undefined): boolean {
    const { pull } = this;
    const shown = summaryBefore(pull, said, said.commit);
    const hasText = ({ rules }: { rules: Commit }) => rules.files[cycleFile(id)] === text;
    // Naming a commit that no summary has shown signs whatever turns out to wait there.
    if (!shown) return pull.since(said).some(hasText);
    const answersRejection = id === "review" && this.rejections.length > 0;
    return answersRejection || (hasText(shown) && new RegExp(`\`${id}\` \\| (?!Skipped)`).test(shown.body));
  }

  /** Those that hold for a cycle though they were given to another change. */
  carriedApprovals(cycle: Cycle): Said[] {
    return this.words("approve").filter((said) => {
      const change = carriedFrom(this.world, this.pull, said, cycle);
      return change !== undefined && this.meetsTerms(said, this.config, change);
    });
  }

  isSigned(id: string, cycle?: Cycle, after = 0, carried: Said[] = []): boolean {
    const { world, config, pull } = this;
    const approvers: string[] = cycle?.approvers ?? config.approval.approvers ?? [];
    const signers = this.inForce("approve")
      .filter((said) => said.order > after && this.meetsTerms(said, config))
      .concat(carried)
      .filter((said) => this.isAbout(said, id))
      .filter(
        ({ by }) =>
          approvers.length === 0 || approvers.includes(by) || (approvers.includes(TEAM) && world.isInTeam(by)),
      )
      .filter((said) => !this.isWithdrawn(said, id) && this.wasOffered(said, id, cycle?.text));
    // Only the record says what a checklist's comment held.
    const isTicked = pull.ticked.has(id) || (pull.tampered > 0 && pull.partlyTicked.has(id));
    if (config.approval["require-ticks"] && !isTicked) return false;
    if (new Set(signers.map(({ by }) => by)).size < (config.approval.reviewers ?? 1)) return false;
    this.grounds.push("by approval");
    if (signers.some((said) => pull.since(said)[0].head !== pull.head))
      this.grounds.push("by an approval of another head");
    return true;
  }

  hasWaitedLongEnough(): boolean {
    const { world, pull, config } = this;
    const first = pull.kept.shown.find(({ change }) => change === pull.standing.change);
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
    const lost = pull.recordIsLost ? pull.tampered : pull.kept.lost;
    const elsewhere = rejectedElsewhere(this.world, pull, this.settled);
    const deleted = pull.deletions.findLast(({ actor, author }) => actor !== author)?.order ?? 0;
    const causes = Object.entries({
      "a change to the rules": paths.some(judging),
      "an incomplete file list": paths.includes(HUGE),
      "a rejection": this.rejections.length > 0,
      "a rejection elsewhere": elsewhere > 0,
      "record loss": lost > 0,
      "a deletion": deleted > 0,
    }).flatMap(([cause, holds]) => (holds ? [cause] : []));
    if (causes.length === 0 && config.check !== "required") return null;
    this.grounds.push(...causes.map((cause) => `after ${cause}`));
    if (this.isSigned("review", undefined, Math.max(lost, deleted, elsewhere))) return null;
    return causes.length === 0 && this.hasWaitedLongEnough() ? null : `nobody signed review (${causes.join(", ")})`;
  }

  cycleLacks(cycle: Cycle): string | null {
    if (cycle.jobs && !cycle.advisory)
      this.grounds.push(this.isCalledFor(cycle) ? "by the team's jobs" : "with a job left out");
    if (cycle.advisory && this.world.history.advice) this.grounds.push("against advice");
    if (cycle.advisory || !this.isCalledFor(cycle)) return null;
    if (!this.hasPassed(cycle)) {
      if (this.isWaived(cycle)) this.grounds.push("by waiver");
      else if (this.keepsPass(cycle)) this.noteCarried(cycle, cycle.run ? "pass" : "check");
      else return `${cycle.id} has not passed`;
    }
    if (!cycle.boxes || this.config.check === "disabled") return null;
    if (this.isSigned(cycle.id, cycle) || this.hasWaitedLongEnough()) return null;
    if (!this.isSigned(cycle.id, cycle, 0, this.carriedApprovals(cycle))) return `nobody signed ${cycle.id}`;
    this.noteCarried(cycle, "signature");
    return null;
  }

  keepsPass(cycle: Cycle): boolean {
    const { world, pull } = this;
    return !checkStates(world, cycle, pull.head).includes("failure") && isPassCarried(world, pull, cycle);
  }

  noteCarried({ id }: Cycle, what: string) {
    this.carried.add(id);
    this.grounds.push(`by a carried ${what}`);
  }

  lacks(): string | null {
    const { world, pull } = this;
    const { rules, paths } = pull.standing;
    if (this.isOverridden()) {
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

export function judge(world: World, pull: SimPull, settled = false): Judgement {
  const pullCase = new Case(world, pull, settled);
  return { lacks: pullCase.lacks(), grounds: pullCase.grounds, carried: pullCase.carried.size };
}

/** What has truly passed on the head just now, if that may be carried later. */
export function passesOn(world: World, pull: SimPull): Shown["passes"] {
  const { rules } = pull.standing;
  if (!configAt(rules)["carry-over"]) return [];
  const pullCase = new Case(world, pull);
  return cyclesAt(rules)
    .filter((cycle) => (cycle.run || cycle.check || cycle.jobs) && pullCase.hasPassed(cycle))
    .flatMap((cycle) => testedBases(world, pull, cycle).map((base) => ({ text: cycle.text, base })));
}

/** A selected cycle whose job was left out, and which the gate has not started. */
export function neverStarted(world: World, pull: SimPull): string | undefined {
  const { rules } = pull.standing;
  if (!world.history.ci || isHeld(world, pull) || isBroken(rules)) return undefined;
  const pullCase = new Case(world, pull, true);
  const isCarried = ({ id }: Cycle) => pull.kept.shown.at(-1)?.rows.get(id)?.result.startsWith("Passed on");
  return cyclesAt(rules).find(
    (cycle) => isNeverStarted(world, pull, cycle) && pullCase.isCalledFor(cycle) && !isCarried(cycle),
  )?.id;
}

const membersOf = (world: World, group: Group) =>
  world.queue.slice(0, world.queue.indexOf(group) + 1).map(({ pull }) => new Case(world, pull));

/** Why a pull request in this merge group does not deserve green; null if each does. */
export const memberLacks = (world: World, group: Group): string | null =>
  membersOf(world, group)
    .map((member) => member.lacks())
    .find(Boolean) ?? null;

/**
 * Their commands and checks must also pass on the group's commit, but for those that one of them was excused. A check
 * that does not run for merge groups must be named in the green's `title`, if there is one yet.
 */
export function groupLacks(world: World, group: Group, title?: string): string | null {
  const members = membersOf(world, group);
  const isException = ({ id, check, jobs }: Cycle) =>
    (check ? !world.checkOn(group.commit, check) : jobs && !world.history.ci.queue) &&
    (title === undefined || new RegExp(`exception.*\\b${id}\\b`).test(title));
  const unproved = cyclesAt(world.branches.main).find(
    (cycle) =>
      !cycle.advisory &&
      !isException(cycle) &&
      members.some((member) => member.isCalledFor(cycle)) &&
      !members.some((member) => member.isWaived(cycle) || member.isOverridden()) &&
      !members.at(-1).hasPassed(cycle, group.commit, "merge_group"),
  );
  return memberLacks(world, group) ?? (unproved ? `${unproved.id} has not passed on the group` : null);
}
