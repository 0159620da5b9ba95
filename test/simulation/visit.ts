// One reconcile, watched: its calls fail or are overtaken as the history says, and each green is put to the oracle.

import type { Check } from "../../src/sync/host/check.ts";
import type { Door, Work } from "../../src/sync/host/door.ts";
import type { Host, Write } from "../../src/sync/host/host.ts";
import type { Step } from "./history.ts";
import { memoryHost, Outage } from "./memory-host.ts";
import { isHeld, judge, requiredCheck } from "./oracle.ts";
import { CYCLES, cycleFile } from "./repository.ts";
import { type Job, RECORD, type Run, type SimPull, type World } from "./world.ts";

export interface Trouble {
  mishap?: Step["mishap"];
  race?: { at: number; happen(): Promise<void> };
}

export class Visit {
  world: World;
  pull: SimPull;
  trouble: Trouble;
  host: Host;
  reads = 0;
  writes = 0;
  crashed = false;
  /** The pull request as this reconcile found it. */
  found: { standing: SimPull["standing"]; said: SimPull["said"]; tampered: number };
  /** The undeserving pull requests, with their commit and check, before something overtook this reconcile. */
  beforeRace?: string[];
  starts: SimPull["starts"] = [];

  constructor(world: World, pull: SimPull, trouble: Trouble) {
    this.world = world;
    this.pull = pull;
    this.trouble = trouble;
    const said = pull.said.filter(({ gone }) => !gone);
    this.found = { standing: pull.standing, said, tampered: pull.recordIsLost ? pull.tampered : 0 };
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
      publish: (check, previous) =>
        this.write(`check ${check.name} on ${check.commit.slice(0, 12)}: ${check.state} ${check.title}`, () => {
          if (check.state === "success") this.weighGreen(check);
          return host.publish(check, previous);
        }),
    };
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
      this.beforeRace = world.pulls
        .filter((pull) => pull.open && judge(world, pull).lacks !== null)
        .map((pull) => `${pull.number} ${pull.head.sha} ${requiredCheck(world, pull)}`);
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
    if (!write.body.startsWith(RECORD)) return;

    if (found.tampered > 0) {
      Object.assign(pull, { lost: found.tampered, shown: [] });
      for (const said of pull.said) said.recorded = false;
    }
    pull.summary = id;
    pull.checklists.delete(id);
    pull.shown.push({ ...found.standing, ...world.moment(), body: write.body });
    for (const kept of [...found.said, ...this.starts]) kept.recorded = true;
  }

  /** The first property. A green speaks for every open pull request on its commit that requires that check. */
  weighGreen({ commit, name }: Check) {
    const { world, beforeRace } = this;
    const sharing = world.pulls.filter(
      (pull) => pull.open && pull.head.sha === commit && requiredCheck(world, pull) === name,
    );
    for (const pull of sharing) {
      const { lacks, grounds } = judge(world, pull);
      const wasRead = beforeRace?.includes(`${pull.number} ${commit} ${name}`) ?? true;
      if (lacks !== null && wasRead) world.violate(`We wrote an undeserved green for #${pull.number}: ${lacks}.`);
      for (const ground of lacks === null ? grounds : []) world.reached.add(`green ${ground}`);
    }
    if (sharing.length > 1) world.reached.add("green on a shared head");
    if (world.roleOf("author") === "none") world.reached.add("green on a fork");
  }

  refuseIfHeld(what: string) {
    if (!this.beforeRace && isHeld(this.world, this.pull)) this.world.violate(`We ${what} for a fork that is held.`);
  }

  /** A stand-in for selection. The model is right whenever it answers. */
  select: Door["select"] = async ({ cycles, change, forced, send }) => {
    const { world } = this;
    this.refuseIfHeld("selected cycles");
    world.effects.push("select");
    const changes = (path?: string) => change.files.some((file) => file.path === path);
    const selections = cycles.map(({ id, text }) => {
      const spec = CYCLES.find((spec) => spec.id === id);
      const choose = (by, selected: boolean) => ({ id, by, selected, reason: "As the stand-in says.", file: "" });
      if (forced.includes(id)) return choose("forced", true);
      if (change.files.length === 0) return choose("paths", false);
      if (spec.always || changes(spec.path)) return choose("paths", true);
      if (change.complete && !spec.concerns) return choose("paths", false);
      if (!change.complete || world.modelIsDown || send === "nothing") return choose("fallback", true);
      if (!changes(spec.concerns)) world.skips.add(text + this.found.standing.change);
      return choose("model", changes(spec.concerns));
    });
    if (selections.some(({ by }) => by === "fallback")) world.reached.add("a fallback");
    return { selections, warnings: [] };
  };

  /** Notes that we chose to start this work, and gives its jobs. */
  start(run: Run, work: Work): Job[] {
    const { world, pull } = this;
    this.refuseIfHeld("started jobs");
    const { attempt } = run;
    const head = world.commits.get(work.head);
    const jobs = work.jobs.map(({ key, id }) => {
      const text = world.commits.get(work.rules).files[cycleFile(id)];
      return {
        id: ++world.order,
        name: `cycle ${key} ${id}`,
        attempt,
        conclusion: null,
        url: "https://github.test/job",
        head,
        text,
      };
    });
    this.starts = jobs.map(({ text }) => ({ run, attempt, head, text }));
    pull.starts.push(...this.starts);
    return jobs;
  }
}
