// Which cycles a pull request gets, and what their commands decide.
import { expect } from "vitest";
import { rule, scenario } from "../world/scenario.ts";
import { brokenPage, CONFIG, CYCLES, createShop, cycle, page, readme } from "../world/shop.ts";
import { checkOn } from "../world/view.ts";

scenario("docs-change-skips: a README change is green with no person, and each skip has its reason", async (world) => {
  const seen = await world.settle(createShop(world).open(readme("We sell more things.")));

  expect(seen).toMatchObject({ check: "success", column: "done", checklists: [], replies: [] });
  expect(seen.row("Homepage renders")).toMatch(/Skipped.*No markup changed/);
  expect(seen.row("Visual check")).toMatch(/Skipped.*No styles changed/);
  expect(world.cyclesRun).toEqual([]);
  expect(world.model.requests).toMatchObject([{ url: "/v1/chat/completions", ids: ["homepage", "visual-check"] }]);
});

scenario("relevant-change-runs: a failing command blocks and shows its output, and a fix passes", async (world) => {
  const pull = createShop(world).open(brokenPage);
  const running = world.runner.befall(/homepage/, "delay");
  expect(await world.settle(pull)).toMatchObject({ check: "pending", column: "doing" });

  running.release();
  const failed = await world.settle(pull);
  expect(failed).toMatchObject({ check: "failure", column: "doing" });
  expect(failed.description).toContain("Homepage renders failed");
  expect(failed.headline).toMatch(/Homepage renders failed.*\n.*push a fix/);
  expect(failed.row("Homepage renders")).toContain("markup changed");
  expect(failed.summary).toContain("site/index.html has no heading");

  pull.push(page("Sale"));
  const fixed = await world.settle(pull);
  expect(fixed).toMatchObject({ check: "success", column: "done" });
  expect(fixed.summary).not.toContain("has no heading");
  expect(world.cyclesRun).toEqual(["homepage: failure", "homepage: success"]);

  for (const job of world.jobs(/^cycle /)) {
    expect(job.permissions).toEqual({ contents: "read" });
    expect(JSON.stringify(job.action.env)).not.toContain(world.modelEnv.OPENAI_API_KEY);
  }
});

rule("nothing-configured: no cycles folder, or no changed files, is green and says why", async (world) => {
  const noCycles = world.createRepository(readme("Nothing yet."), { name: "acme/bare" }).open(page("Welcome"));
  const noFiles = createShop(world, cycle("lint", "Lint", "Run: exit 1", "When: always")).open({});
  await world.settle();

  expect(world.see(noCycles)).toMatchObject({ check: "success", column: "done" });
  expect(world.see(noCycles).description).toContain("no cycles");
  expect(world.see(noFiles)).toMatchObject({ check: "success", column: "done" });
  expect(world.see(noFiles).description).toContain("no files changed");
  expect([world.cyclesRun, world.model.requests]).toEqual([[], []]);
});

scenario("malformed-cycle-warns: a cycle with no When: is skipped with a warning, and the rest run", async (world) => {
  const repository = createShop(world, cycle("unfinished", "Unfinished", "Run: exit 1"));
  const seen = await world.settle(repository.open(page("Sale")));

  expect(seen.check).toBe("success");
  expect(seen.summary).toMatch(/Warnings.*unfinished\.md.*When:/s);
  expect(world.cyclesRun).toEqual(["homepage: success"]);
});

rule("script-not-found: it names the path, and says to create it or to update the branch", async (world) => {
  const repository = createShop(world, cycle("links", "Links work", "Run: ./scripts/links.sh", "When: always"));
  const pull = repository.open(readme("See the catalogue."));
  const missing = await world.settle(pull);
  expect(missing.check).toBe("failure");
  expect(missing.description).toContain("scripts/links.sh");
  expect(missing.headline).toMatch(/create `scripts\/links.sh`.*if the target branch has it, update this branch/);

  repository.commit({ "scripts/links.sh": "#!/bin/sh\necho All links work\n" });
  pull.updateBranch();
  expect(await world.settle(pull)).toMatchObject({ check: "success", column: "done" });
});

rule(
  "model-outage-runs-all: whatever goes wrong with the model, all that is undecided is selected",
  async (world) => {
    const repository = createShop(world);
    const faults = [
      [401, /401|key/],
      [429, /429|rate/],
      ["hang", /time|within|second/],
      ["prose", /answer/],
      ["empty-list", /answer|left/],
      ["unknown-id", /answer|left/],
    ];
    for (const [fault, cause] of faults) {
      world.model.fault = fault;
      const seen = await world.settle(repository.open(readme(`The model fails with ${fault}.`)));

      expect(seen, String(fault)).toMatchObject({ check: "pending", column: "check" });
      expect(seen.checklists).toHaveLength(1);
      expect(seen.row("Homepage renders")).toContain("Passed");
      expect(seen.row("Visual check")).toMatch(cause);
      expect(seen.summary).not.toContain(world.modelEnv.OPENAI_API_KEY);
    }
    expect(world.cyclesRun).toEqual(faults.map(() => "homepage: success"));
  },
  { modelEnv: { VERIFY_CYCLES_MODEL_TIMEOUT: "5" } },
);

scenario(
  "keyless-docs-change: with the starter cycles and model.send: nothing, a README typo is green",
  async (world) => {
    const files = {
      ...readme("We sel things."),
      [CONFIG]: "model:\n  send: nothing\n",
      "package.json": JSON.stringify({ scripts: { test: "node --test", lint: "eslint ." } }),
      "src/cart.js": "export const total = 0;\n",
    };
    const seen = await world.settle(world.createRepository(files, { init: [] }).open(readme("We sell things.")));

    expect(seen).toMatchObject({ check: "success", column: "done", checklists: [] });
    expect(seen.row("The tests pass")).toMatch(/Skipped.*matches its paths/);
    expect(seen.summary).not.toContain("Warnings");
    expect([world.cyclesRun, world.model.requests]).toEqual([[], []]);
  },
  { modelEnv: { OPENAI_API_KEY: "" } },
);

rule("rename-counts-twice: both names of a moved file are matched, and shown to the model", async (world) => {
  const source = "export const isAdmin = (user) => user.role === 'admin';\n";
  const repository = createShop(world, {
    "auth/a.ts": source,
    ...cycle("auth", "Sign-in works", "Paths: auth/**", "- [ ] Sign in"),
    ...cycle("library", "The library builds", "Paths: lib/**", "- [ ] Build it"),
  });
  const pull = repository.open({ "auth/a.ts": null, "lib/a.ts": source });
  const seen = await world.settle(pull);

  expect(pull.files).toMatchObject([{ status: "renamed" }]);
  expect(seen.row("Sign-in works")).toContain("auth/a.ts");
  expect(seen.row("The library builds")).toContain("lib/a.ts");
  expect(seen.checklists.map(({ path }) => path)).toEqual(["lib/a.ts", "lib/a.ts"]);
  expect(world.model.requests[0].prompt).toContain("auth/a.ts");
  expect(world.model.requests[0].prompt).toContain("lib/a.ts");
});

rule("odd-file-names: an accent, a quote, a tab or a newline in a path arrives intact", async (world) => {
  const paths = { accent: "a/café.txt", newline: "n/two\nlines.txt", quote: `q/"it's".txt`, tab: "t/a\tb.txt" };
  const cycles = Object.entries(paths).map(([id, path]) => cycle(id, `Odd ${id}`, `Paths: ${path[0]}/*.txt`));
  const repository = createShop(world, Object.assign({}, ...cycles));
  const changes = Object.entries(paths).map(([id, path]) => [path, `The ${id} file's text\n`]);
  const seen = await world.settle(repository.open(Object.fromEntries(changes)));

  const [{ prompt }] = world.model.requests;
  for (const [id, path] of Object.entries(paths)) {
    expect(seen.checklist(`Odd ${id}`).path).toBe(path);
    expect(prompt).toContain(`+The ${id} file's text`);
    expect([path, JSON.stringify(path)].some((spelling) => prompt.includes(spelling))).toBe(true);
    // The path has not broken its row of the table in two.
    expect(seen.row(`Odd ${id}`)).toMatch(/\.txt.*matches its paths.*\|$/);
  }
  expect(seen.row("Odd accent")).toContain("a/café.txt");
});

rule("rules-from-target: a pull request cannot delete or edit the cycle that it would fail", async (world) => {
  const repository = createShop(world);
  const deletion = { [`${CYCLES}/homepage.md`]: null };
  const edit = cycle("homepage", "Homepage renders", "Run: true", "When: always");

  const pulls = [deletion, edit].map((rules) => repository.open({ ...brokenPage, ...rules }));
  await world.settle();
  expect(world.cyclesRun).toEqual(["homepage: failure", "homepage: failure"]);
  for (const pull of pulls) {
    expect(world.see(pull).check).toBe("failure");
    expect(world.see(pull).summary).toContain("site/index.html has no heading");
    pull.push(page("Sale"));
  }

  await world.settle();
  for (const pull of pulls) {
    expect(world.see(pull)).toMatchObject({ check: "pending", column: "check" });
    expect(world.see(pull).checklist("judges it").body).toContain(`${CYCLES}/homepage.md`);
  }

  pulls[0].comment("/approve", "reviewer");
  expect((await world.settle(pulls[0])).check).toBe("success");
});

scenario("dispatch-reruns: a dispatch with a number updates the check on that pull request's head", async (world) => {
  const repository = createShop(world);
  const [other, pull] = [repository.open(readme("Another change.")), repository.open(page("Sale"))];
  world.runner.befall(/homepage/, "fail");
  expect((await world.settle(pull)).check).toBe("failure");
  const otherBefore = world.see(other).summaries[0].updatedAt;

  world.dispatch(repository, { pr: String(pull.number) });
  expect(await world.settle(pull)).toMatchObject({ check: "success", column: "done" });
  expect(world.cyclesRun).toEqual(["homepage: failure", "homepage: success"]);
  expect(checkOn(repository, repository.tip()).state).toBe("missing");
  expect(world.see(other).summaries[0].updatedAt).toBe(otherBefore);
  expect(world.model.requests).toHaveLength(2);
});

scenario(
  "the Action gives the verdict in its job summary and outputs",
  async (world) => {
    await world.settle(createShop(world).open(brokenPage));

    const [report] = world.jobs("report");
    expect(report.summary).toContain("Homepage renders failed");
    expect(report.action.outputs).toMatchObject({
      verdict: "BLOCK:homepage:exit code 1",
      column: "doing",
      selected: '["homepage"]',
      feedback: expect.stringContaining("site/index.html has no heading"),
    });
  },
  { only: "Action" },
);
