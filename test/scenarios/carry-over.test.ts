import { expect } from "vitest";
import { browser, ciFiles, createCi, docs, source } from "../world/ci.ts";
import { rule } from "../world/scenario.ts";
import { config, cycle } from "../world/shop.ts";
import { checkOn, FAILED, GREEN, WAITING } from "../world/view.ts";

const ON = config("carry-over: true");
const code = (text) => ({ "src/app.js": `// ${text}\n` });
const sheet = (colour, margin = 0) => ({
  "site/style.css": `a { color: ${colour} }\n${"/* gap */\n".repeat(10)}p { margin: ${margin} }\n`,
});
const UNIT = cycle("unit", "Unit tests", "Run: sh scripts/test.sh", "When: Code changes");
const FILES = {
  ...code("The shop"),
  ...sheet("black"),
  ...docs("We sell things."),
  "scripts/test.sh": "! grep -r broken src\n",
  ...UNIT,
  ...cycle("look", "Visual check", "When: Styles change", "", "- [ ] Readable"),
};

/** A pull request that changes code and styles, has passed, and is signed with its box ticked. */
async function signedPull(world, files = ON) {
  // The model stand-in goes by the diff that it is shown.
  const bearsOn = { unit: /\/\/ (Hats|broken)/, look: /^[-+]a \{ color/m };
  world.model.decide = (id, prompt) => (bearsOn[id]?.test(prompt) ? "run" : "skip");
  const repository = world.createRepository({ ...FILES, ...files });
  const pull = repository.open({ ...code("Hats"), ...sheet("red") });
  (await world.settle(pull)).checklist("Visual check").tick("Readable", "reviewer");
  expect(await world.say(pull, "/approve")).toMatchObject(GREEN);
  return { repository, pull, signed: pull.head };
}
const timesRun = (world) => world.jobs(/^cycle .* unit$/).filter((job) => job.started).length;

rule("a README typo keeps the sign-off, its ticks and the passes; a style change drops the sign-off", async (world) => {
  const { pull, signed } = await signedPull(world);
  pull.push(docs("We sell hats."));
  let page = await world.settle(pull);
  expect(page).toMatchObject({ ...GREEN, description: expect.stringContaining("2 carried over") });
  expect(page.row("Unit tests")).toContain(`Passed on ${signed.slice(0, 7)}. Nothing since bears on it.`);
  expect(page.row("Visual check")).toContain(`Approved by reviewer on ${signed.slice(0, 7)}.`);
  expect(page.checklist("Visual check").body).toContain("[x] Readable");

  pull.push(sheet("blue"));
  page = await world.settle(pull);
  expect(page).toMatchObject(WAITING);
  expect(page.row("Visual check")).toContain(`/compare/${signed}..${pull.head})`);
  expect(page.checklist("Visual check").body).toContain("[ ] Readable");
  expect(timesRun(world)).toBe(1);
});

rule("without the key, a push undoes everything", async (world) => {
  const { pull } = await signedPull(world, {});
  pull.push(docs("We sell hats."));
  expect(await world.settle(pull)).toMatchObject(WAITING);
  expect(timesRun(world)).toBe(2);
});

rule("ten small pushes are judged as their sum, in two rounds of requests each, and a rerun in none", async (world) => {
  const { pull } = await signedPull(world);
  world.model.decide = (_, prompt) => (/note-0.*note-9|color: red/s.test(prompt) ? "run" : "skip");
  for (let n = 0; n < 10; n++) {
    const before = world.model.requests.length;
    pull.push({ [`note-${n}.md`]: `Note ${n}\n` });
    expect(await world.settle(pull)).toMatchObject(n < 9 ? GREEN : WAITING);
    // One to select, and then side by side one for the pass and one for the signature.
    expect(world.model.requests.length - before).toBeLessThanOrEqual(3);
  }
  const asked = world.model.requests.length;
  await world.say(pull, "/verify");
  expect(world.model.requests).toHaveLength(asked);
});

rule(
  "the base moving keeps a signature, even under the same file, and reruns the passes that it bears on",
  async (world) => {
    const { repository, pull } = await signedPull(world);
    repository.commit(sheet("black", 8));
    pull.updateBranch("author");
    expect(await world.settle(pull)).toMatchObject(GREEN);
    expect(timesRun(world)).toBe(1);

    world.model.decide = (id, prompt) => (prompt.includes(id === "unit" ? "src/" : "style.css") ? "run" : "skip");
    repository.commit({ "src/other.js": "// broken\n" });
    pull.push(docs("We sell hats."));
    const page = await world.settle(pull);
    expect(page).toMatchObject(FAILED);
    expect(page.headline).toContain("Unit tests failed");
  },
);

rule("in a model outage only what Paths: settles is carried", async (world) => {
  const lint = cycle("lint", "Lint", "Run: true", "Paths: src/**");
  const { pull } = await signedPull(world, { ...ON, ...lint });
  world.model.fault = 400;
  pull.push(docs("We sell hats."));
  const page = await world.settle(pull);
  expect(page).toMatchObject(WAITING);
  expect(page.row("Lint")).toContain("Nothing since");
  expect(timesRun(world)).toBe(2);
});

for (const [what, meanwhile] of Object.entries({
  "a changed script": ({ pull }) => pull.push({ "scripts/test.sh": "true\n" }),
  "a changed workflow": ({ pull }) => pull.push({ ".github/workflows/other.yml": "on: workflow_call\n" }),
  "a changed cycle": ({ repository }) =>
    repository.commit(cycle("unit", "Unit tests", "Run: sh scripts/test.sh", "When: Any code changes")),
  "/verify ID": ({ pull }) => pull.comment("/verify unit", "reviewer"),
  "a rejection": ({ pull }) => pull.comment("/reject No", "reviewer"),
})) {
  rule(`no pass is carried past ${what}`, async (world) => {
    const story = await signedPull(world);
    meanwhile(story);
    story.pull.push(docs("We sell hats."));
    const page = await world.settle(story.pull);
    expect(page.row("Unit tests")).toMatch(/Passed(?! on)/);
    expect(timesRun(world)).toBeGreaterThan(1);
  });
}

rule("nothing is carried past a later failure, and When: always and a waiver never are", async (world) => {
  const always = cycle("title", "Title", "Run: true", "When: always");
  const { pull } = await signedPull(world, { ...ON, ...always });
  pull.push(code("broken"));
  await world.settle();
  expect(await world.say(pull, "/verify waive unit It is known", "maintainer")).toMatchObject(GREEN);
  pull.push(docs("We sell hats."));
  expect(await world.settle(pull)).toMatchObject(FAILED);

  pull.push(code("Hats"));
  const page = await world.settle(pull);
  expect(page).toMatchObject(GREEN);
  expect(page.row("Unit tests")).not.toContain("Nothing since");
  expect(page.row("Title")).not.toContain("Nothing since");
});

rule("a carried Check: is left out of the team's run, but not of the merge queue's", async (world) => {
  const repository = createCi(world, { files: ON });
  const ran = () => world.jobs(/^e2e/).filter((job) => job.started).length;
  const pull = repository.open(browser("Buys a hat"));
  repository.commit({ "NEWS.md": "The branch is behind.\n" });
  await world.settle();
  pull.push(docs("We sell hats."));
  const page = await world.settle(pull);
  expect(page).toMatchObject(GREEN);
  expect(page.row("End-to-end")).toContain("Nothing since");
  expect(ran()).toBe(1);
  // A job that was left out is no failure for a sweep to watch.
  expect(repository.actions.disabled).toContain("verify-cycles-hourly.yml");

  const group = pull.enqueue();
  await world.settle();
  expect(checkOn(repository, group.head).description).toContain("1 cycle passed");
  expect(ran()).toBe(2);
});

for (const { what, step, change } of [
  { what: "its script changes", step: "run: sh lint.sh", change: { "lint.sh": "true # still\n" } },
  { what: "it chooses its commit", step: "{ uses: acme/fetch@v1, with: { ref: main } }", change: docs("Hats") },
]) {
  rule(`a called workflow runs again if ${what}`, async (world) => {
    const called = ".github/workflows/quality.yml";
    const files = { ...ON, "lint.sh": "true\n", [called]: `${ciFiles()[called]}      - ${step}\n` };
    const repository = createCi(world, { files });
    const pull = repository.open(source("Hats"));
    repository.commit({ "NEWS.md": "The branch is behind.\n" });
    await world.settle();
    pull.push(change);
    const page = await world.settle(pull);
    expect(page.row("Unit tests")).toContain("Nothing since");
    expect(page.row("Lint and types")).toContain("Passed as");
  });
}

rule("a check whose tested tree is not known runs again", async (world) => {
  const repository = world.createRepository({
    ...ON,
    ...cycle("e2e", "End-to-end", "Check: outside", "Paths: src/**"),
  });
  const pull = repository.open(code("Hats"));
  repository.commit({ "NEWS.md": "The branch is behind.\n" });
  repository.checks.addStatus(pull.head, { context: "outside", state: "success" });
  expect(await world.settle(pull)).toMatchObject(GREEN);
  pull.push(docs("We sell hats."));
  expect((await world.settle(pull)).headline).toContain("has not reported");
});
