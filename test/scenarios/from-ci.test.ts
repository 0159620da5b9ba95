import { expect } from "vitest";
import { breaks, docs } from "../world/ci.ts";
import { commandLineTool, createFromCi, monorepo, service, webApp } from "../world/ci-shapes.ts";
import { isFullMatrix } from "../world/doors.ts";
import { rule } from "../world/scenario.ts";
import { FAILED, GREEN } from "../world/view.ts";

const NO_KEY = { modelEnv: { OPENAI_API_KEY: "" } };

/** The team's own jobs that started in a repository. */
const ran = (world, repository) =>
  world
    .jobs(/./)
    .filter(({ run, started }) => started && repository.actions.runs.includes(run))
    .filter(({ name, workflow }) => name !== "cycles" && !workflow.includes("verify-cycles"))
    .map(({ name }) => name)
    .sort();

for (const { name, shape, changes, jobs } of [
  {
    name: "a service",
    shape: service,
    changes: [{ "packaging/a.spec": "" }, { "packaging/rpm/README.md": "" }],
    jobs: 15,
  },
  // Its many jobs take seconds.
  ...(isFullMatrix ? [{ name: "a monorepo", shape: monorepo, changes: [docs("Hats")], jobs: 34 }] : []),
  {
    name: "a web app",
    shape: webApp,
    changes: [{ "app/a.py": "" }, { "app/locale/de.py": "" }, docs("Hats")],
    jobs: 4,
  },
  { name: "a command line tool", shape: commandLineTool, changes: [docs("Hats")], jobs: 4 },
]) {
  const title = `with no model key, ${name} runs the jobs that it ran before init --from-ci, and waits for no other`;
  const story = async (world) => {
    const before = world.github.createRepository({ name: "acme/before", files: shape });
    const after = createFromCi(world, shape);
    for (const change of changes) {
      before.open(change);
      expect(await world.settle(after.open(change))).toMatchObject(GREEN);
    }
    expect(ran(world, after)).toEqual(ran(world, before));
    expect(ran(world, after)).toHaveLength(jobs);
  };
  rule(title, story, NO_KEY);
}

rule("after init --from-ci a selected job brings the job that it needs, and a push runs all", async (world) => {
  const repository = createFromCi(world, commandLineTool);
  world.model.decide = (id) => (id === "build" ? "run" : "skip");
  const pull = repository.open(breaks("build"));
  const page = await world.settle(pull);
  expect(page).toMatchObject(FAILED);
  expect(page.row("Build")).toContain("arm (linux)");
  expect(ran(world, repository)).not.toContain("format");
  expect(ran(world, repository)).toContain("read_version");

  repository.commit(docs("Hats"));
  await world.settle();
  expect(ran(world, repository)).toEqual(expect.arrayContaining(["format", "store"]));
});

rule("after init --from-ci a docs change runs only what cannot be left out", async (world) => {
  const repository = createFromCi(world, monorepo);
  world.model.decide = () => "skip";
  expect(await world.settle(repository.open(docs("Hats")))).toMatchObject(GREEN);
  expect(ran(world, repository)).toEqual(["build", "preview", "test"]);
});
