import { expect, onTestFinished, test } from "vitest";
import { DAY, HOUR } from "../../src/base/duration.ts";
import { startGitHub } from "../stand-in/github.ts";
import { cli, scratch } from "../support/warm-repo.ts";
import { envFor } from "../world/board.ts";
import { quickWorld } from "../world/scenario.ts";
import { brokenPage, createShop, cycle, readme, style } from "../world/shop.ts";
import { GATE, judged, summary } from "./cards.ts";

const board = (repository, flags = [], env = {}) =>
  cli(scratch(), ["board", ...flags], { env: { ...envFor(repository), ...env } });

const cardsIn = async (repository) =>
  Object.values((await board(repository, ["--json"])).json().columns)
    .flat()
    .sort((a, b) => a.number - b.number);

async function bareRepository() {
  const github = await startGitHub();
  onTestFinished(async () => {
    await github.stop();
    expect(github.violations).toEqual([]);
  });
  return github.createRepository({ files: readme("") });
}

test("shows what the gate decided under Todo, Doing, Check and Done, with loop cards marked", async () => {
  const world = await quickWorld();
  const repository = createShop(world, cycle("backups", "Restore drill", "Every: 7 days", "", "- [ ] It restores"));
  const rejected = repository.open(style("yellow"), { title: "Yellow" });
  repository.open(brokenPage, { title: "Broken" });
  repository.open(style("red"), { title: "Red" });
  const done = repository.open(readme("More"), { title: "Docs" });
  world.schedule();
  await world.settle();
  rejected.comment("/reject Unreadable");
  await world.settle();
  world.github.advance(3 * HOUR);
  const writes = world.github.writes.length;

  const { code, stdout } = await board(repository);
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /Todo \(2\)\n +#5 +\[loop\] Restore drill is due\n.*\n +#1 +Yellow\n +Rejected by reviewer: Unreadable/,
  );
  expect(stdout).toMatch(/Doing \(1\)\n +#2 +Broken\n +Homepage renders failed/);
  expect(stdout).toMatch(/Check \(1\)\n +#3 +Red\n +Waiting for a reviewer.*\n +author · iteration 1 · 3 h in Check/);
  expect(stdout).toMatch(/Done \(1\)\n +#4 +Docs/);

  // A verdict is for one head.
  done.push(brokenPage);
  const { columns, charts } = (await board(repository, ["--json"])).json();
  expect(columns.done).toEqual([]);
  expect(columns.doing[0]).toMatchObject({ number: 4, headline: expect.stringContaining("has not judged") });
  expect(columns.todo[0]).toMatchObject({ kind: "loop", waitsForApproval: true });
  expect(columns.todo[1].decisions).toMatchObject([{ kind: "reject", by: "reviewer", text: "Unreadable" }]);
  expect(charts.failingCycles).toEqual([{ label: "homepage", count: 1 }]);
  expect(world.github.writes).toHaveLength(writes);
});

test("a loop cycle that fails is a card with its output, which no approval closes", async () => {
  const world = await quickWorld();
  const repository = createShop(world, cycle("links", "Links work", "Every: 1 day", "Run: echo dead link; exit 1"));
  world.schedule();
  await world.settle();

  const [card] = await cardsIn(repository);
  expect(card).toMatchObject({ kind: "loop", column: "todo", waitsForApproval: false });
  expect(card.cycles).toMatchObject([{ id: "links", state: "failed", output: expect.stringContaining("dead link") }]);
});

test("a card whose record is damaged, edited, missing or too new still shows, by its label", async () => {
  const repository = await bareRepository();
  judged(repository, "check", { body: '<!-- verify-cycles:record {"version":1,"fa -->' });
  judged(repository, "check").comments[0].edit(summary("done"), "author");
  judged(repository, "todo", { body: null });
  judged(repository, "done", { body: summary("todo", "", { version: 99 }) });
  repository.open(style("red"));

  expect((await cardsIn(repository)).map(({ column, problem }) => [column, problem])).toEqual([
    ["check", "Its record is damaged."],
    ["check", "Its record was edited by author."],
    ["todo", "Its summary comment is missing."],
    ["done", expect.stringContaining("Upgrade verify-cycles")],
    ["doing", null],
  ]);
});

test("a pasted record counts for nothing, whoever pastes it and wherever the real one is", async () => {
  const repository = await bareRepository();
  for (const paster of ["author", "agent[bot]"]) {
    const pull = repository.open(style(paster));
    pull.comment(summary("done"), paster);
    for (let n = 0; n < 120; n++) pull.comment(`Remark ${n}`);
    pull.comment(summary("check", "The real one"), GATE);
    pull.label("verify:check", GATE);
    pull.comment(summary("done"), paster);
    pull.label("verify:done", "author");
  }
  repository.open(style("unjudged")).comment(summary("done"), "author");

  expect((await cardsIn(repository)).map(({ column, headline }) => `${column}: ${headline}`)).toEqual([
    "check: The real one",
    "check: The real one",
    "doing: The gate has not judged this yet",
  ]);
});

test("200 pull requests load in at most 10 requests, with summaries behind more than 100 comments", async () => {
  const repository = await bareRepository();
  for (let n = 0; n < 200; n++) judged(repository, "check", { chatter: n % 50 === 0 ? 130 : 0 });

  expect((await cardsIn(repository)).filter(({ headline }) => headline === "In check")).toHaveLength(200);
  expect(repository.github.requests.length).toBeLessThanOrEqual(10);
});

test("the charts count only what was measured", async () => {
  const repository = await bareRepository();
  const stay = (ms) => ({
    stays: [{ entered: 0, left: ms }],
    rounds: [{ change: "c", failed: ms > HOUR ? ["b", "a"] : ["b"] }],
  });
  for (const ms of [HOUR - 1, HOUR, 3 * HOUR, 4 * DAY])
    judged(repository, "done", { body: summary("done", "", stay(ms)) });
  judged(repository, "doing");
  judged(repository, "doing", { body: null });

  const { charts } = (await board(repository, ["--json"])).json();
  expect(charts.timeInCheck.map(({ count }) => count)).toEqual([1, 2, 0, 0, 1]);
  expect(charts.medianMsInCheck).toBe(2 * HOUR);
  expect(charts.iterations.map(({ count }) => count)).toEqual([5, 0, 0, 0, 0]);
  expect(charts.failingCycles).toEqual([
    { label: "b", count: 4 },
    { label: "a", count: 2 },
  ]);
});

test("a title cannot steer the terminal", async () => {
  const repository = await bareRepository();
  judged(repository, "check", { title: "\x1b[2Jgone\n::error::x" });
  expect((await board(repository)).stdout).toContain("\\u001b[2Jgone\\n::error::x");
});

test("a token that cannot read issues still shows the pull requests, and says what is left out", async () => {
  const repository = await bareRepository();
  judged(repository, "check");
  repository.github.faults.add({ on: ({ body }) => body.query.includes("issues("), answer: 403 });
  expect((await board(repository)).stdout).toMatch(/Check \(1\)[^]*Warning: Loop cards are left out/);
});

test.each([
  ["no token", null, { GH_TOKEN: "" }, /no GitHub token.*Set GH_TOKEN/],
  ["no network", "hang-up", {}, /could not be reached.*Check the network/],
  ["a refused token", 403, {}, /GitHub answered 403: .*Your token must be able to read/],
  ["a rate limit", "rate-limit", {}, /rate limit.*again/i],
])("%s gives the remedy and exit 2", async (_, answer, env, message) => {
  const repository = await bareRepository();
  if (answer) repository.github.faults.add({ answer, times: 9 });
  const { code, stderr, json } = await board(repository, ["--json"], env);
  expect(code).toBe(2);
  expect(stderr).toMatch(message);
  expect(json().error).toMatch(message);
});
