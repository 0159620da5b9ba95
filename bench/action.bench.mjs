// The Action as a whole process on a fresh machine, with no compiled code kept: `plan` on an unchanged pull request.
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { createShop, style } from "../test/world/shop.ts";
import { startWorld } from "../test/world/world.ts";
import { atMost, cleanEnv, median, memoryProbe, scratch } from "./measure.mjs";

const RUNS = 21;
const action = join(import.meta.dirname, "../dist/action/main.js");

const world = await startWorld(undefined, { checkSchemas: false });
const repository = createShop(world);
repository.open(style("red"));
await world.settle();

const event = join(scratch(), "event.json");
writeFileSync(event, JSON.stringify({ pull_request: { number: 1 } }));
const env = {
  ...cleanEnv,
  GITHUB_API_URL: world.github.url,
  GITHUB_EVENT_NAME: "pull_request_target",
  GITHUB_EVENT_PATH: event,
  GITHUB_REPOSITORY: repository.fullName,
  GITHUB_RUN_ID: "1",
  INPUT_MODE: "plan",
  INPUT_TOKEN: world.github.access.workflowToken(repository, world.jobs("plan")[0].permissions),
};

// Not the synchronous spawn of the other benchmarks, since the GitHub stand-in answers from this process.
async function time(...args) {
  const started = performance.now();
  const { stdout } = await promisify(execFile)(process.execPath, args, { env });
  if (args.includes(action) && !stdout.includes("NEEDS_CHECK")) throw new Error(`The Action did no work: ${stdout}`);
  return performance.now() - started;
}

const probe = memoryProbe();
await time(...probe.args, action);
const [node, ours] = [[], []];
for (let run = 0; run < RUNS; run++) {
  node.push(await time("-e", "0"));
  ours.push(await time(action));
}
await world.stop();

const times = (median(ours) / median(node)).toFixed(2);
console.log(`plan, with the stand-in's answers: ${median(ours).toFixed(0)} ms, ${times} times node -e 0`);
atMost("  memory", probe.mib(), 150, "MiB");
