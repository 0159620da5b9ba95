// A week's bill for GitHub's runners, without the gate and through each door. GitHub, its runners and the model are stand-ins.
import { actionDoor, doors, quick } from "../test/world/doors.ts";
import { filesFromInit } from "../test/world/project.ts";
import { config } from "../test/world/shop.ts";
import { startWorld } from "../test/world/world.ts";
import { HOURS_AFTER_PUSH, MINUTES, PRICES, SHAPES } from "./cost/assumptions.mjs";
import { filesOf, jobsOf, pathsOf } from "./cost/files.mjs";
import { atMost } from "./measure.mjs";

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const MOST_IDLE_JOBS = 7;

function priced(shape, { name, workflow, labels: [runner] }) {
  const isOwn = name === "cycles" || workflow.startsWith("verify-cycles");
  const kind = name.startsWith("cycle ") ? "run" : isOwn ? "own" : "team";
  const minutes = MINUTES[kind] ?? jobsOf(shape)[name.split(" ")[0]].minutes;
  const dollars = (minutes[runner] ?? minutes) * PRICES[runner];
  if (Number.isNaN(dollars)) throw new Error(`${name} on ${runner} has no price.`);
  return { kind, dollars };
}

/** The jobs that get a machine while `play` goes on. */
async function billed(world, shape, play) {
  const before = new Set(world.jobs().map(({ id }) => id));
  await play();
  return world.jobs().flatMap((job) => (job.started && !before.has(job.id) ? priced(shape, job) : []));
}

/** The stand-in model is a script, which knows what each job reads. */
const scriptFor = (shape) => (id, prompt) => {
  const file = pathsOf(shape).find((path) => prompt.includes(path) && jobsOf(shape)[id].reads.test(path));
  return file ? { decision: "run", file } : "skip";
};

async function playWeek(world, repository, shape, files, isGated) {
  let edits = 0;
  const edit = (path) => [path, (files[path] += `# Edit ${++edits}\n`)];
  for (const pushes of shape.pulls) {
    let pull;
    for (const { files: paths, fails } of pushes) {
      if (fails) world.runner.befall(new RegExp(`^${fails}`), "fail");
      const changes = Object.fromEntries(paths.map(edit));
      if (pull) pull.push(changes);
      else pull = repository.open(changes);
      await world.pass(HOURS_AFTER_PUSH * HOUR);
      // The gate asks a person to sign a change to a workflow.
      if (isGated && world.see(pull).column === "check") await world.say(pull, "/approve");
      // A gate that saved by never reaching a verdict would have saved nothing.
      if (isGated && world.see(pull).check !== (fails ? "failure" : "success"))
        throw new Error(`#${pull.number} has the wrong verdict:\n${world.transcript()}`);
    }
    pull.merge();
    await world.pass(DAY - pushes.length * HOURS_AFTER_PUSH * HOUR);
  }
  await world.pass(7 * DAY - shape.pulls.length * DAY);
}

/** With no door, the team's CI as it is. With one, the set-up's push and an idle week come first, and another comes last. */
async function measure(shape, door, { carriesOver = true } = {}) {
  const world = await startWorld(quick(door ?? actionDoor));
  try {
    world.model.decide = scriptFor(shape);
    const files = filesOf(shape, false);
    const repository = world.github.createRepository({ files });
    const { OPENAI_API_KEY, ...variables } = world.modelEnv;
    Object.assign(repository.settings, { variables, secrets: { OPENAI_API_KEY } });
    const during = (play) => billed(world, shape, play);
    const idleWeek = () => during(() => world.pass(7 * DAY));
    const setUp = await during(async () => {
      if (!door) return;
      Object.assign(files, filesOf(shape, true), config(`carry-over: ${carriesOver}`));
      repository.commit({ ...filesFromInit(door.initFlags, files), ...files });
      await world.settle();
    });
    const first = await idleWeek();
    const week = await during(() => playWeek(world, repository, shape, files, Boolean(door)));
    return { setUp, first, week, idle: await idleWeek(), asked: world.model.requests.length };
  } finally {
    await world.stop();
  }
}

const total = (jobs) => jobs.reduce((sum, { dollars }) => sum + dollars, 0);
const shown = (jobs) => `${jobs.length} for $${total(jobs).toFixed(3)}`;

function rowOf({ week, asked }) {
  const of = (wanted) => shown(week.filter(({ kind }) => kind === wanted));
  return { "team's jobs": of("team"), "Run: jobs": of("run"), "our jobs": of("own"), all: shown(week), model: asked };
}

for (const shape of SHAPES) {
  const results = { Without: await measure(shape) };
  for (const door of doors) results[door.name] = await measure(shape, door);
  results["Action, no carry-over"] = await measure(shape, actionDoor, { carriesOver: false });
  console.log(`\n### ${shape.name}: ${shape.pulls.length} pull requests, ${shape.pulls.flat().length} pushes`);
  console.table(Object.fromEntries(Object.entries(results).map(([name, result]) => [name, rowOf(result)])));
  for (const { name } of doors) {
    const { setUp, first, week, idle } = results[name];
    atMost(`${name}, the bill`, (100 * total(week)) / total(results.Without.week), 99, "% of the bill without");
    console.log(`${name}, the push that sets it up: ${setUp.filter(({ kind }) => kind !== "team").length} jobs`);
    atMost(`${name}, an idle week after that`, first.length, MOST_IDLE_JOBS, "jobs");
    atMost(`${name}, an idle week after the busy one`, idle.length, MOST_IDLE_JOBS, "jobs");
  }
}
