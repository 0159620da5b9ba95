import { expect, onTestFinished, test } from "vitest";
import { deliverAll, queueStories, stall, turnsGreen } from "../app/queue-stories.ts";
import { appDoorWith } from "../world/app-door.ts";
import { until } from "../world/app-server.ts";
import { worldForTest } from "../world/scenario.ts";
import { createShop, readme, style } from "../world/shop.ts";
import { checkOn } from "../world/view.ts";
import { startRedis } from "./redis-server.ts";

async function redisForTest() {
  const redis = await startRedis();
  onTestFinished(() => redis.stop());
  return redis;
}

const worldOn = (redis) => worldForTest(appDoorWith({ REDIS_URL: redis.url }));
const approve = (pull) => pull.repository.checks.press(checkOn(pull.repository, pull.head).run, "Approve");

queueStories(async () => ({ REDIS_URL: (await redisForTest()).url }));

test("two replicas that hear of the same pull requests share the work, and double nothing", async () => {
  const world = await worldOn(await redisForTest());
  const replicas = [world.gate.server, await world.gate.start()];
  await world.settle();
  const shops = ["one", "two", "three", "four"].map((owner) => createShop(world, {}, { name: `${owner}/shop` }));
  const pulls = shops.flatMap((shop) => ["red", "blue", "grey"].map((colour) => shop.open(style(colour))));
  for (const event of world.events.take()) {
    await Promise.all(replicas.map((replica) => replica.deliver(world.gate.addressed(event))));
  }
  for (const replica of [...replicas, ...replicas]) await replica.idle("waiting|active|delayed");

  const seen = pulls.map((pull) => world.see(pull));
  expect(seen.map(({ summaries, checklists }) => [summaries.length, checklists.length])).toEqual(
    seen.map(() => [1, 1]),
  );
  for (const replica of replicas) expect((await replica.metrics())("verdicts_total")).toBeGreaterThan(0);
});

test("a frozen replica's press is taken over, and it writes nothing when it wakes", async () => {
  const world = await worldOn(await redisForTest());
  const frozen = world.gate.server;
  const pull = createShop(world).open(style("red"));
  await world.settle();
  const { promise: woken, resolve: wake } = Promise.withResolvers();
  const read = world.github.faults.add({ on: "graphql", after: true, meanwhile: () => woken });
  approve(pull);
  await deliverAll(world);
  await until(() => read.struck.length > 0, "it has read the pull request");
  frozen.child.kill("SIGSTOP");

  world.gate.server = await world.gate.start();
  await turnsGreen(world, pull);
  wake();
  frozen.child.kill("SIGCONT");
  expect((await frozen.logs("Not done")).err.message).toContain("Another replica");
  expect(pull.comments.filter(({ body }) => body.includes("pressed Approve"))).toHaveLength(1);
});

test("while Redis is down it starts and answers, and nothing is lost when Redis comes back empty", async () => {
  const redis = await redisForTest();
  const world = await worldOn(redis);
  const repository = createShop(world);
  const pressed = repository.open(style("red"));
  await world.settle();
  const inHand = repository.open(readme("In hand"));
  const github = stall(world, "graphql");
  await deliverAll(world);
  await until(() => github.struck.length > 0, "the reconcile is under way");

  await redis.stop();
  github.release();
  approve(pressed);
  const meanwhile = repository.open(readme("Meanwhile"));
  await deliverAll(world);
  for (const server of [world.gate.server, await world.gate.start()]) {
    await server.logs("Redis failed");
    expect((await server.send("GET", "/ping")).status).toBe(200);
    expect((await server.metrics())('tasks{state="waiting"}')).toBeGreaterThan(0);
  }

  await redis.start();
  for (const pull of [pressed, inHand, meanwhile]) {
    await turnsGreen(world, pull);
    expect(world.see(pull).summaries).toHaveLength(1);
  }
});
