// The first sweep of a repository with 500 open pull requests, under GitHub's real hourly limits, through each door.
import { doors } from "../test/world/doors.ts";
import { page, style, waitingPull } from "../test/world/shop.ts";
import { startWorld } from "../test/world/world.ts";
import { atMost } from "./measure.mjs";

const PULLS = 500;
const HOURLY = { Action: 1000, App: 5000 };

for (const door of doors) {
  const world = await startWorld(door);
  try {
    const { github } = world;
    const waiting = await waitingPull(world);
    const { repository } = waiting;
    // Each calls for a command and a checklist, and the gate has heard of none.
    const pulls = Array.from({ length: PULLS }, (_, n) => repository.open({ ...page(`Sale ${n}`), ...style(`#${n}`) }));
    world.events.drop();

    const limit = HOURLY[door.name];
    const [from, token] = [github.requests.length, github.requests.at(-1)];
    github.limits.hourly = limit;
    // The App repairs one pull request a second, which is longer than a story is given.
    if (world.gate.server) world.gate.idle = () => world.gate.server.idle(undefined, 20 * 60_000);
    world.dispatch(repository, { pr: "all" });
    await world.settle();

    // Counted from the log, since the stand-in's clock moves with each change and could start a new hour.
    const requests = github.requests.slice(from).filter(({ budget }) => budget === token.budget);
    const queries = requests.filter(({ operation }) => operation === "graphql").length;
    const judged = pulls.filter((pull) => world.see(pull).column === "check").length;
    console.log(`${door.name}: ${judged} of ${PULLS} judged, and ${world.cyclesRun.length} commands run`);
    atMost(`${door.name}, the sweep and its runs`, requests.length - queries, limit / 2, "REST requests");
    atMost(`${door.name}, the sweep and its runs`, queries, limit / 2, "queries");
    const isHeard = (await world.say(waiting, "/approve")).check === "success";
    if (judged === 0 || !isHeard) throw new Error(`The sweep or /approve did nothing:\n${world.transcript()}`);
  } finally {
    await world.stop();
  }
}
