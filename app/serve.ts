import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { SECOND } from "../src/base/duration.ts";
import { honourProxy } from "../src/github/api/client.ts";
import { hasModel, NO_MODEL } from "../src/select/model/settings.ts";
import { listen } from "./http.ts";
import { createLog } from "./operator/log.ts";
import { measure } from "./operator/metrics.ts";
import { readSettings } from "./operator/settings.ts";
import { openQueue } from "./queue/queue.ts";
import { SWEEP, type Task } from "./queue/task.ts";
import { attempt } from "./work/attempt.ts";
import { createProbot } from "./work/clients.ts";

/** Under the 30 seconds that orchestrators commonly allow. */
const DRAIN_MS = 25 * SECOND;

const SECRETS = ["PRIVATE_KEY", "PRIVATE_KEY_PATH", "WEBHOOK_SECRET", "GITHUB_CLIENT_SECRET", "REDIS_URL"];

/** Left alone on a large machine, V8 lets garbage grow to several times what we hold before it collects. */
const FRUGAL_HEAP = "--semi-space-growth-factor=1 --heap-growing-percent=50";

/** Starts the App. It needs none of GitHub, Redis and the model to be up. */
export async function serve(env: NodeJS.ProcessEnv): Promise<void> {
  setFlagsFromString(FRUGAL_HEAP);
  const settings = readSettings(env);
  // A model command inherits our environment, and reads text that a pull request's author wrote.
  for (const name of SECRETS) delete env[name];
  const log = createLog(settings.LOG_LEVEL);
  await honourProxy(env);
  const probot = await createProbot(settings, log);
  const tools = { probot, settings, log, add: (task: Task) => queue.add(task) };
  const queue = await openQueue(settings, log, (task, stillMine) => attempt(task, stillMine, tools));
  measure(() => queue.count());
  const server = await listen(tools);

  queue.add(SWEEP);
  process.on("SIGHUP", () => {
    queue.add(SWEEP);
    log.info("Sweeping now");
  });

  async function stop(): Promise<void> {
    if (!server.listening) return;
    log.info("Stopping once the work in hand is done");
    const drained = once(server.close(), "close").then(() => queue.drain());
    if (await Promise.race([drained.then(() => true), sleep(DRAIN_MS, false)])) log.info("Stopped");
    else log.warn("Stopped with work left, which the next sweep takes up");
    process.exit(0);
  }
  for (const signal of ["SIGTERM", "SIGINT"]) process.on(signal, () => void stop());

  if (!hasModel(env)) log.warn(NO_MODEL.message);
  const { port } = server.address() as AddressInfo;
  log.info({ host: settings.host, port, queue: settings.REDIS_URL ? "redis" : "memory" }, "Listening");
}
