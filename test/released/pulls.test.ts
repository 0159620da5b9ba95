// Pull requests that were open when their repository upgraded.
import { tmpdir } from "node:os";
import { expect } from "vitest";
import { cli } from "../support/warm-repo.ts";
import { envFor } from "../world/board.ts";
import { rule } from "../world/scenario.ts";
import { readme, style } from "../world/shop.ts";
import { GREEN, REJECTED, WAITING } from "../world/view.ts";
import { fixture, PULLS, replayPull } from "./replay.ts";

const ticksOn = ({ checklists }) => checklists.map(({ body }) => body.match(/^- \[x\]/gm)?.length ?? 0);
const json = async (pull, ...args) =>
  (await cli(tmpdir(), [...args, "--json"], { env: envFor(pull.repository) })).json();

/** The gate is woken, and nothing about the pull request is different. */
function look(world, pull) {
  pull.announce("reopened", pull.author);
  return world.settle(pull);
}

/** A job that the release started comes to its end. */
function endJob(pull, conclusion) {
  const { actions } = pull.repository;
  const [run] = actions.runs;
  actions.updateJob(run, run.jobs.at(-1), { conclusion });
  actions.completeRun(run, conclusion);
}

/** What people do next with some of them, and how that went under the release. */
const SEQUELS = {
  async "approved-cycle"(world, pull) {
    pull.repository.commit(readme("The base moves."));
    expect(await look(world, pull)).toMatchObject(GREEN);
    expect(world.cyclesRun).toEqual(["homepage: success"]);
  },
  async "approved-deleted-comment"(world, pull) {
    pull.comment("I object too.", "maintainer").delete("author");
    expect(await world.settle(pull)).toMatchObject(WAITING);
  },
  async "approved-required"(world, pull) {
    pull.repository.commit({ "site/about.html": "<h1>About</h1>\n" });
    pull.rebase();
    expect(await world.settle(pull)).toMatchObject(GREEN);
  },
  async "approved-25-protected-files"(world, pull) {
    pull.push(readme("Something else."));
    expect(await world.settle(pull)).toMatchObject(WAITING);
  },
  async "earlier-rule-change-approved"(world, pull, { commits }) {
    pull.forcePush(commits[1].oid);
    expect(await world.settle(pull)).toMatchObject(GREEN);
  },
  async "half-approved"(world, pull) {
    expect(await world.say(pull, "/approve", "maintainer")).toMatchObject(GREEN);
  },
  async rejected(world, pull, { commits }) {
    pull.push(style("blue"));
    expect(await world.settle(pull)).toMatchObject(WAITING);
    pull.forcePush(commits[1].oid);
    expect(await world.settle(pull)).toMatchObject(REJECTED);
  },
  async ticked(world, pull) {
    world.see(pull).checklist("lint.yml").tick("lint.yml");
    expect(await world.say(pull, "/approve")).toMatchObject(GREEN);
  },
  async running(world, pull) {
    endJob(pull, "success");
    expect(await look(world, pull)).toMatchObject(GREEN);
    expect(world.cyclesRun).toEqual(["homepage: success"]);
  },
  async "app-running"(world, pull) {
    endJob(pull, "success");
    expect(await world.settle(pull)).toMatchObject(GREEN);
    expect(world.cyclesRun).toEqual(["homepage: success"]);
  },
};

for (const name of PULLS) {
  const kept = fixture(`pulls/${name}`);
  const story = async (world) => {
    const pull = replayPull(world, kept);
    const traces = () => ({
      comments: [...pull.comments, ...pull.reviewComments].map(({ id }) => id),
      ticks: ticksOn(world.see(pull)),
      everGreen: world.everGreen(pull),
      labelChanges: pull.timeline.length,
      cyclesRun: world.cyclesRun,
      modelRequests: world.model.requests.length,
    });
    const before = traces();

    expect(await look(world, pull)).toMatchObject(kept.shown);
    expect(traces()).toEqual(before);
    expect(world.jobs(/^plan$/).filter(({ conclusion }) => conclusion !== "success")).toEqual([]);
    // This judges afresh, from whatever today's gate has just written.
    expect(await json(pull, "explain", "1")).toMatchObject(kept.explained);
    await SEQUELS[name]?.(world, pull, kept);
  };
  rule(`a pull request stands as the release left it: ${name}`, story, { only: kept.door, now: kept.now });
}

for (const name of ["rejected", "waived"]) {
  const { now, shown, explained, ...kept } = fixture(`pulls/${name}`);
  const story = async (world) => {
    const { columns } = await json(replayPull(world, kept), "board");
    expect(columns[shown.column]).toMatchObject([
      {
        problem: null,
        iteration: explained.iteration,
        cycles: explained.cycles.map(({ id, state }) => ({ id, state })),
        decisions: explained.decisions.map(({ kind, by }) => ({ kind, by })),
      },
    ]);
  };
  rule(`the board shows a record that only the release has written: ${name}`, story, { only: "Action", now });
}
