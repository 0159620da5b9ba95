// `Run:` cycles test the head merged into its target, and are told what changed.
import { expect } from "vitest";
import { parse, stringify } from "yaml";
import { cliIn } from "../gate/local.ts";
import { rule } from "../world/scenario.ts";
import { cycle, readme } from "../world/shop.ts";
import { checkOn, FAILED, GREEN } from "../world/view.ts";

const migrations = {
  ...readme("We sell things."),
  "migrations/0001-users.sql": "",
  ...cycle(
    "order",
    "Migrations are in order",
    "Run: ! ls migrations | cut -c1-4 | uniq -d | sed 's/$/ is there twice/' | grep .",
    "Paths: migrations",
  ),
};
const told = cycle(
  "told",
  "Told",
  'Run: test "$(git diff --name-only $VERIFY_BASE $VERIFY_HEAD)" = "$(cat "$VERIFY_CHANGED_FILES")"',
  'Run: echo "Changed: $(xargs < "$VERIFY_CHANGED_FILES"). Here: $(ls *.txt | xargs)." >> "$GITHUB_STEP_SUMMARY"',
  "When: always",
);
const lastTold = (world) => world.jobs(/told/).at(-1).summary.trim();

/** A pull request that branched off before `onMain` came. */
function behind(repository, own, onMain, options) {
  const pull = repository.open(own, options);
  repository.commit(onMain);
  return pull;
}

rule("two-migrations: main gains 0002 and so does the pull request, which is not green", async (world) => {
  const repository = world.createRepository(migrations);
  const pull = behind(repository, { "migrations/0002-carts.sql": "carts" }, { "migrations/0002-orders.sql": "orders" });
  const seen = await world.settle(pull);
  expect(seen).toMatchObject(FAILED);
  expect(seen.summary).toContain("0002 is there twice");

  pull.push({ "migrations/0002-carts.sql": null, "migrations/0003-carts.sql": "carts" });
  expect(await world.settle(pull)).toMatchObject(GREEN);
  expect(world.see(pull).row("Migrations are in order")).toContain("[Passed]");
});

rule("a target that moves reruns nothing, and /verify merges into its new tip", async (world) => {
  const repository = world.createRepository(migrations);
  const pull = repository.open({ "migrations/0002-carts.sql": "carts" });
  await world.settle();
  await world.say(pull, "/verify");
  repository.commit({ "migrations/0002-orders.sql": "orders" });
  world.schedule();
  expect(await world.settle(pull)).toMatchObject(GREEN);
  expect(world.cyclesRun).toEqual(["order: success"]);

  expect(await world.say(pull, "/verify")).toMatchObject(FAILED);
});

rule("a pass on the merge into one branch does not count for another", async (world) => {
  const repository = world.createRepository(migrations);
  repository.commit(readme("Released."), { branch: "release" });
  const own = { "migrations/0002-carts.sql": "carts" };
  const pull = behind(repository, own, { "migrations/0002-orders.sql": "orders" });
  pull.retarget("release");
  await world.settle();
  expect(world.cyclesRun).toEqual(["order: success"]);

  pull.retarget("main");
  expect(await world.settle(pull)).toMatchObject(FAILED);
});

rule("a conflict is said with its files and the remedy", async (world) => {
  const repository = world.createRepository(migrations);
  const own = { ...readme("Mine."), "migrations/0002 `x`.sql": "mine" };
  const pull = behind(repository, own, { ...readme("Theirs."), "migrations/0002 `x`.sql": "theirs" });
  const seen = await world.settle(pull);
  expect(seen).toMatchObject(FAILED);
  expect(seen.headline).toContain("this branch conflicts with `main` in `README.md` and `migrations/0002 'x'.sql`");
  expect(seen.summary).toContain("The author can merge `main` into this branch or rebase it, resolve the conflicts");
});

rule("a fork that is far behind is merged, told its own change, and left no credential", async (world) => {
  const bare = cycle(
    "bare",
    "Bare",
    "Run: ! GIT_TERMINAL_PROMPT=0 git fetch origin",
    "Run: ! (env; cat .git/config) | grep -i extraheader",
    "When: always",
  );
  const repository = world.createRepository({ ...told, ...bare, "old.txt": "" });
  const pull = repository.open({ "own.txt": "own" }, { fork: true });
  for (let count = 0; count < 30; count++) repository.commit({ "main.txt": String(count) });
  expect(await world.settle(pull)).toMatchObject(GREEN);
  expect(lastTold(world)).toBe("Changed: own.txt. Here: main.txt old.txt own.txt.");

  const group = pull.enqueue();
  await world.settle();
  expect(checkOn(repository, group.head).state).toBe("success");
  expect(world.jobs(/told/)).toHaveLength(2);
  expect(lastTold(world)).toBe("Changed: own.txt. Here: main.txt old.txt own.txt.");
});

rule("the upper pull request of a stack is merged into the lower one's branch", async (world) => {
  const repository = world.createRepository(told);
  repository.commit({ "lower.txt": "1" }, { branch: "lower" });
  const pull = repository.open({ "upper.txt": "" }, { base: "lower", stackBase: "main" });
  repository.commit({ "later.txt": "2" }, { branch: "lower" });
  expect(await world.settle(pull)).toMatchObject(GREEN);
  expect(lastTold(world)).toBe("Changed: upper.txt. Here: later.txt lower.txt upper.txt.");
});

rule(
  "a workflow without the merge step tests the head, says so, and still tells the change",
  async (world) => {
    const repository = world.createRepository(told);
    const path = ".github/workflows/verify-cycles.yml";
    const workflow = parse(repository.read(path));
    workflow.jobs.run.steps = workflow.jobs.run.steps.filter((step) => step.with?.mode !== "merge");
    delete workflow.jobs.run.steps.find(({ id }) => id === "cycle").with.base;
    repository.commit({ [path]: stringify(workflow) });
    const seen = await world.settle(behind(repository, { "own.txt": "own" }, { "main.txt": "" }));
    expect(seen).toMatchObject(GREEN);
    expect(seen.row("Told")).toContain("Passed on the head alone, not merged into `main`");
    expect(lastTold(world)).toBe("Changed: own.txt. Here: own.txt.");
  },
  { only: "Action" },
);

rule("a pass after a retry is shown as flaky, and only a cycle with Retries: has its log read", async (world) => {
  const repository = world.createRepository({
    ...cycle("flaky", "Browser", "Run: test -e tried || { touch tried; false; }", "Retries: 2", "When: always"),
    ...cycle("steady", "Steady", "Run: true", "When: always"),
  });
  const seen = await world.settle(repository.open(readme("A change.")));
  expect(seen).toMatchObject(GREEN);
  expect(seen.row("Browser")).toContain("Passed, but is flaky: it took a retry");
  expect(seen.row("Steady")).toContain("[Passed]");
  const read = world.github.requests.filter(({ path }) => path.endsWith("/logs"));
  expect(read.map(({ path }) => Number(path.split("/").at(-2)))).toEqual(world.jobs(/flaky/).map(({ id }) => id));
  expect((await cliIn(repository)(["explain", "1"])).stdout).toContain("flaky passed, but is flaky");
});
