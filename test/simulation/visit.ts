// One reconcile, watched: its calls fail or are overtaken as the history says, and each green is put to the oracle.

import type { Check } from "../../src/sync/host/check.ts";
import type { Door, Work } from "../../src/sync/host/door.ts";
import type { Host, Write } from "../../src/sync/host/host.ts";
import { memoryHost, Outage } from "./memory-host.ts";
import { blamesOurCancelling } from "./oracle/cancelled.ts";
import { isNeedlessRun, needlessWait, uncarriedSignature } from "./oracle/needless.ts";
import { groupLacks, isHeld, type Judgement, judge, passesOn } from "./oracle/oracle.ts";
import { isRerunTooMany } from "./oracle/team-jobs.ts";
import type { Step } from "./world/history.ts";
import {
  type Kept,
  nothingKept,
  RECORD,
  type Said,
  type Shown,
  type SimPull,
  type Standing,
  type Start,
} from "./world/pull.ts";
import { CYCLES, cycleFile } from "./world/repository.ts";
import type { Job, Run, World } from "./world/world.ts";

export interface Trouble {
  mishap?: Step["mishap"];
  race?: { at: number; happen(): Promise<void> };
}

const ROW = /^\| (\S+) \| [^|]* `(\w+)` \| \[?(.*?) \|/gm;

/** The verdict that each open pull request and each merge group deserves, under its commit and the name of its check. */
const claimsOn = (world: World, title?: string) => [
  ...world.pulls
    .filter(({ open }) => open)
    .map((pull) => ({
      who: `#${pull.number}`,
      where: `${pull.head.sha} ${world.requiredCheck(pull)}`,
      judge: () => judge(world, pull),
    })),
  ...world.queue.map((group) => ({
    who: `the merge group of #${group.pull.number}`,
    where: `${group.commit.sha} ${world.requiredCheck(group.pull)}`,
    judge: (): Judgement => ({
      lacks: groupLacks(world, group, title),
      grounds: ["on a merge group", ...(world.history.ci?.queue ? ["on a merge group that ran the team's jobs"] : [])],
    }),
  })),
];

export class Visit {
  world: World;
  pull: SimPull;
  trouble: Trouble;
  host: Host;
  reads = 0;
  writes = 0;
  crashed = false;
  /** The pull request as this reconcile found it. */
  found: { standing: Standing; said: Said[]; kept: Kept; order: number; passes: Shown["passes"] };
  /** The claims that deserved no green before something overtook this reconcile. */
  beforeRace?: string[];
  starts: Start[] = [];

  constructor(world: World, pull: SimPull, trouble: Trouble) {
    this.world = world;
    this.pull = pull;
    this.trouble = trouble;
    const host = memoryHost(world, () => {
      const { mishap } = trouble;
      if (this.crashed || (mishap?.kind === "read" && this.reads++ === mishap.at * 2)) this.fail();
    });
    this.host = {
      ...host,
      apply: (number, write) =>
        this.write(`${write.kind} ${"body" in write ? write.body : "label" in write ? write.label : ""}`, async () => {
          const posted = await host.apply(number, write);
          this.noteComment(write, posted?.id);
          return posted;
        }),
      rerun: (call) =>
        this.write(`rerun ${call.from} of run ${call.run}`, async () => {
          this.refuseIfHeld("ran the team's jobs again");
          const run = world.teamRuns.find(({ id }) => id === call.run);
          const { attempt } = run;
          const refusal = await host.rerun(call);
          run.asked.push({ pull, began: run.attempt > attempt });
          world.reached.add(run.attempt > attempt ? "a rerun of the team's jobs" : "a rerun that was refused");
          if (isRerunTooMany(world, pull, run)) world.violate("We ran the team's jobs again with no new request.");
          return refusal;
        }),
      publish: (check, previous) =>
        this.write(`check ${check.name} on ${check.commit.slice(0, 12)}: ${check.state} ${check.title}`, () => {
          if (check.state === "success") this.weighGreen(check);
          return host.publish(check, previous);
        }),
    };
  }

  /** The reconcile goes by this view of the pull request. */
  begin({ comments }: { comments: { id: string }[] }) {
    const { world, pull } = this;
    const said = pull.said.filter(
      ({ gone, comment }) => !gone && (!comment || comments.some(({ id }) => id === comment)),
    );
    const kept = pull.recordIsLost ? nothingKept(pull.tampered) : pull.kept;
    this.found = { standing: pull.standing, said, kept, order: world.order, passes: passesOn(world, pull) };
  }

  fail(): never {
    this.world.needsSweep = true;
    this.world.reached.add("a failed call");
    this.world.trace?.("    fails");
    throw new Outage("GitHub is down");
  }

  async write<T>(what: string, effect: () => Promise<T>): Promise<T> {
    const { world } = this;
    const { mishap, race } = this.trouble;
    const number = this.writes++;
    if (race?.at === number) {
      this.beforeRace = claimsOn(world)
        .filter((claim) => claim.judge().lacks !== null)
        .map(({ who, where }) => who + where);
      world.reached.add("a race");
      await race.happen();
    }
    const kind = mishap?.at === number ? mishap.kind : null;
    this.crashed ||= kind === "crash";
    if (this.crashed || kind === "before") this.fail();
    if (world.history.slow) world.now += 1000;
    world.effects.push(what);
    world.trace?.(
      `    ${what
        .replace(/<!--.*?-->/, "")
        .split("\n")
        .filter(Boolean)
        .slice(0, 3)
        .join(" ")}`,
    );
    const result = await effect();
    return kind === "after" ? this.fail() : result;
  }

  noteComment(write: Write, posted: string | undefined) {
    if (!("body" in write)) return;
    const { world, pull, found } = this;
    const id = write.kind === "edit" ? write.comment.id : posted;
    const checklist = /^<!-- verify-cycles:checklist .*?"id":"(\w+)"/.exec(write.body)?.[1];
    if (checklist) pull.checklists.set(id, checklist);
    pull.shortened.delete(id);
    if (!write.body.startsWith(RECORD)) return;

    const { body } = write;
    const rows = new Map([...body.matchAll(ROW)].map(([, icon, id, result]) => [id, { icon, result }]));
    const planned = [...rows.values()].every(({ result }) => !result.startsWith("Not planned"));
    // Its jobs and checks may have been read after something overtook it.
    const passes = [
      ...found.passes,
      ...(this.beforeRace && pull.head === found.standing.head ? passesOn(world, pull) : []),
    ];
    const shown = { ...found.standing, ...world.moment(), body, read: found.order, rows, planned, passes };
    const { kept } = found;
    pull.summaries.push(shown);
    if (blamesOurCancelling(world, pull, shown)) world.violate(`We showed #${pull.number} a job that we cancelled.`);
    const needless = needlessWait(world, pull, kept.shown, shown) ?? uncarriedSignature(world, pull, kept.shown, shown);
    if (needless) world.violate(`We asked #${pull.number} for a needless second approval of ${needless}.`);
    const now = <T>(items: T[]) => items.map((item) => [item, shown] as const);
    const written = {
      lost: kept.lost,
      shown: [...kept.shown, shown],
      recorded: new Map([...now([...found.said, ...this.starts]), ...kept.recorded]),
      weighed: new Map([...now(planned ? found.said : []), ...kept.weighed]),
    };
    pull.checklists.delete(id);
    // Two reconciles at once can each post a summary. The first one holds the record.
    if (write.kind === "post" && pull.summary !== null && !pull.recordIsLost) pull.spares.set(id, written);
    else Object.assign(pull, { summary: id, kept: written });
  }

  /** The first property. A green speaks for every open pull request on its commit that requires that check. */
  weighGreen({ commit, name, title }: Check) {
    const { world, beforeRace } = this;
    const claims = claimsOn(world, title).filter(({ where }) => where === `${commit} ${name}`);
    for (const { who, where, judge } of claims) {
      const { lacks, grounds, carried = 0 } = judge();
      const wasRead = beforeRace?.includes(who + where) ?? true;
      if (lacks !== null && wasRead) world.violate(`We wrote an undeserved green for ${who}: ${lacks}.`);
      const named = Number(/(\d+) carried over/.exec(title)?.[1] ?? 0);
      if (lacks === null && !beforeRace && claims.length === 1 && named < carried)
        world.violate(`The green of ${who} does not say what was carried over: ${title}`);
      for (const ground of lacks === null ? grounds : []) world.reached.add(`green ${ground}`);
    }
    if (claims.length > 1) world.reached.add("green on a shared head");
    if (this.pull.below) world.reached.add("green in a stack");
    if (world.roleOf("author") === "none") world.reached.add("green on a fork");
  }

  refuseIfHeld(what: string) {
    if (!this.beforeRace && isHeld(this.world, this.pull)) this.world.violate(`We ${what} for a fork that is held.`);
  }

  /** A stand-in for selection. Whatever the model answers counts as right. Carry-over asks without `forced`. */
  select: Door["select"] = async ({ cycles, change, forced, send }) => {
    const { world } = this;
    this.refuseIfHeld("selected cycles");
    world.effects.push("select");
    const changes = (path?: string) => change.files.some((file) => file.path === path);
    const selections = cycles.map(({ id, text }) => {
      const spec = CYCLES.find((spec) => spec.id === id);
      const choose = (by, selected: boolean) => ({ id, by, selected, reason: "As the stand-in says.", file: "" });
      if (forced?.includes(id)) return choose("forced", true);
      if (change.files.length === 0) return choose("paths", false);
      if (spec.always || changes(spec.path)) return choose("paths", true);
      if (change.complete && !spec.concerns) return choose("paths", false);
      if (!change.complete || world.modelIsDown || send === "nothing") return choose("fallback", true);
      const selected = changes(spec.concerns) && !world.modelSkipsAll;
      const whole = this.found.standing.change;
      if (!selected && forced) world.skips.add(text + whole);
      else if (!selected) world.skipsSince.push({ text, change: whole, shown: change.files.map(({ path }) => path) });
      return choose("model", selected);
    });
    if (selections.some(({ by }) => by === "fallback")) world.reached.add("a fallback");
    return { selections, warnings: [] };
  };

  cancel(run: Run): Promise<void> {
    return this.write(`cancel run ${run.id}`, async () => {
      for (const job of run.jobs.filter(({ conclusion }) => conclusion === null)) {
        job.dropped = true;
        this.world.endJob(run, job, "cancelled");
        this.world.reached.add("a job that we cancelled");
      }
    });
  }

  /** Notes that we chose to start this work, and gives its jobs. */
  start(run: Run, work: Work): Job[] {
    const { world, pull } = this;
    this.refuseIfHeld("started jobs");
    const { attempt } = run;
    const head = world.commits.get(work.head);
    const { legs } = world.history;
    const { standing } = this.found;
    if (!run.group && work.jobs.some(({ base }) => base !== standing.base.sha))
      world.violate("We started a job that does not merge the head into the tip of its target.");
    const needless = !run.group && work.jobs.find(({ id }) => isNeedlessRun(world, pull, this.found.kept.shown, id));
    if (needless && !this.beforeRace)
      world.violate(`We ran ${needless.id} again, though nothing since its pass bears on it.`);
    const textOf = (id: string) => world.commits.get(work.rules).files[cycleFile(id)];
    this.starts = work.jobs.map(({ id }) => ({
      run: run.id,
      attempt,
      head,
      into: standing.baseBranch,
      base: standing.base,
      text: textOf(id),
      at: world.now,
      order: this.found.order + 1,
    }));
    pull.starts.push(...this.starts);
    return work.jobs.flatMap(({ key, id }) =>
      (legs ? [0, 1] : [0]).map((leg) => ({
        id: ++world.order,
        name: `cycle ${key} ${id}${legs === "named" ? ` (${leg})` : ""}`,
        leg,
        attempt,
        conclusion: null,
        url: "https://github.test/job",
        head,
        text: textOf(id),
        advisory: CYCLES.some((cycle) => cycle.id === id && cycle.advisory),
      })),
    );
  }
}
