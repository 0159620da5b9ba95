// The built server under a flood of deliveries, alone and as two replicas on Redis. GitHub and the model are stand-ins
// in this process, with no rate limit. `--scale 0.1` is a tenth of it; `--only` is requests, alone or replicas.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { startRedis } from "../test/redis/redis-server.ts";
import { appDoorWith } from "../test/world/app-door.ts";
import { freePort, settingsFor, startServer, until } from "../test/world/app-server.ts";
import { startWorld } from "../test/world/world.ts";
import { approvalClock } from "./app/approval-clock.mjs";
import { audit, finishRuns, openPulls, push, review } from "./app/people.mjs";
import { pick, post, stopSender, takeDeliveries } from "./app/post.mjs";
import { countRequests } from "./app/requests.mjs";
import { atMost } from "./measure.mjs";

const { values } = parseArgs({ options: { scale: { type: "string", default: "1" }, only: { type: "string" } } });
const scaled = (count) => Math.ceil(count * Number(values.scale));
const SIZE = { deliveries: scaled(10_000), pulls: scaled(500), installations: scaled(100) };

const helper = (name) => join(import.meta.dirname, "app", name);
const openWorld = (env) => startWorld(appDoorWith(env), { checkSchemas: false, logRequests: false });

/** Retries are waited for too. Twice in a row, since replicas hand work to each other. */
async function quiet(servers) {
  for (let calm = 0; calm < 2; await sleep(300)) {
    const metrics = await Promise.all(servers.map((server) => server.metrics()));
    calm = metrics.every((sum) => sum("^verify_cycles_tasks") === 0) ? calm + 1 : 0;
  }
}

/** Opens, pushes and reviews, with `send(deliveries)` after each. Then one sweep has to put everything right. */
async function flood(world, send, servers) {
  const cases = openPulls(world, SIZE);
  const talk = () => pick(cases).pull.comment("Looks fine so far", "reviewer");
  const acts = [() => {}, () => push(cases), () => review(world, cases), () => {}];
  const sent = [];
  let lost = 0;
  for (const [round, act] of acts.entries()) {
    finishRuns(world);
    act();
    const taken = takeDeliveries(world, { least: (SIZE.deliveries * (round + 1)) / acts.length - sent.length, talk });
    await send(taken.deliveries, round);
    await quiet(servers());
    sent.push(...taken.deliveries);
    lost += taken.lost;
  }
  console.log(
    `${sent.length} deliveries, and ${lost} lost, over ${SIZE.pulls} pull requests in ${SIZE.installations} installations`,
  );
  console.log(`Wrong before the sweep: ${audit(world, cases).wrong} pull requests`);

  await servers()[0].sweep();
  await quiet(servers());
  // The sweep starts the runs that lost pushes never did. Only their ends are delivered.
  world.events.drop();
  finishRuns(world);
  for (const event of world.events.drop("workflow_run")) await servers()[0].deliver(world.gate.addressed(event));
  await quiet(servers());
  const { wrong, doubled } = audit(world, cases);
  atMost("Wrong after it", wrong, 0, "pull requests");
  atMost("With a doubled comment", doubled, 0, "pull requests");
  atMost("Requests that the stand-in objects to", world.github.violations.length, 0, "requests");
  return { cases, sent };
}

async function memoryOf(server) {
  const from = server.lines.length;
  server.child.kill("SIGUSR2");
  return server.logs("Memory", from);
}

async function alone() {
  const world = await openWorld({ NODE_OPTIONS: `--expose-gc --import "${helper("memory-probe.mjs")}"` });
  const { server, app } = world.gate;
  const settings = { ...settingsFor(world.github, app), PORT: await freePort(), LOG_LEVEL: "warn" };
  const command = [process.execPath, helper("empty-probot.mjs")];
  const empty = await startServer(settings, { cwd: world.github.dir, command });
  try {
    const clock = approvalClock(world.github);
    const ms = { ours: 0, empty: 0 };
    async function send(deliveries) {
      ms.empty += (await post(deliveries, [empty])).ms;
      const posted = await post(deliveries, [server]);
      ms.ours += posted.ms;
      for (const [position, { event }] of deliveries.entries()) clock.note(event, posted.sentAt[position]);
    }
    const { cases, sent } = await flood(world, send, () => [server]);
    const rate = (name) => ((sent.length * 1000) / ms[name]).toFixed(0);
    console.log(`Deliveries a second: ${rate("ours")}, and ${rate("empty")} for an empty Probot handler`);
    atMost("Time to answer them", ms.ours / ms.empty, 2, "times that handler's");
    clock.report("in the flood");

    for (const { pull } of cases.filter(({ ends }) => ends.column === "check")) {
      pull.comment("/approve", "reviewer");
      const event = world.gate.addressed(world.events.drop().at(-1));
      clock.note(event, Date.now());
      await server.deliver(event);
      await until(() => world.see(pull).check === "success", "the check is green");
    }
    clock.report("one at a time");

    const held = [(await memoryOf(server)).heldMib];
    for (let again = 0; again < 2; again++) {
      await post(sent, [server]);
      await quiet([server]);
      held.push((await memoryOf(server)).heldMib);
    }
    console.log(
      `Held after the flood, and after each of two more: ${held.map((mib) => mib.toFixed(1)).join(", ")} MiB`,
    );
    atMost("Growth in the last", held[2] - held[1], 2, "MiB");
    atMost("Peak memory", (await memoryOf(server)).peakMib, 300, "MiB");
  } finally {
    await Promise.all([empty.stop(), world.stop()]);
  }
}

/** One of the two is killed midway, while both are writing. */
async function replicas() {
  const redis = await startRedis();
  const world = await openWorld({ REDIS_URL: redis.url });
  try {
    const servers = [world.gate.server, await world.gate.start()];
    async function send(deliveries, round) {
      const half = Math.floor(deliveries.length / 2);
      await post(deliveries.slice(0, half), servers);
      if (round === 1) {
        const written = world.events.pending.length;
        await until(() => world.events.pending.length > written + SIZE.pulls / 10, "both are writing");
        await servers.pop().stop("SIGKILL");
      }
      await post(deliveries.slice(half), servers);
    }
    await flood(world, send, () => servers);
  } finally {
    await world.stop();
    await redis.stop();
  }
}

for (const [name, run] of Object.entries({ requests: countRequests, alone, replicas })) {
  if ((values.only ?? name) !== name) continue;
  console.log(`\n### ${name}`);
  await run();
}
await stopSender();
