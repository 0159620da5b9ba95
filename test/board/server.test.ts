import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { MINUTE } from "../../src/base/duration.ts";
import { parseCommands } from "../../src/gate/commands/parse-commands.ts";
import { localGitHub } from "../../src/github/user/local-github.ts";
import { liveBoard } from "../../src/tools/board/live-board.ts";
import { commentFor } from "../../src/tools/board/post-decision.ts";
import { serveBoard } from "../../src/tools/board/serve.ts";
import { cli, scratch } from "../support/repo.ts";
import { envFor, startBoard } from "../world/board.ts";
import { quickWorld } from "../world/scenario.ts";
import { createShop, style } from "../world/shop.ts";
import { judged, summary } from "./cards.ts";
import { served } from "./served.ts";

const APPROVE = { kind: "approve", note: "" };

test("serves only its own Host and secret, takes writes only from its own page, and never shows the token", async () => {
  const { world, repository, env, url, ask, read } = await served();
  const { number, head } = judged(repository, "check");
  await read();
  const body = { decision: APPROVE, cards: [{ number, head }] };
  const other = await startBoard(env);
  onTestFinished(other.stop);

  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[\w-]{32}\/$/);
  const refused = await Promise.all([
    ...["/", "/board", "/main.js", `${new URL(other.url).pathname}board`].map((path) => ask(path)),
    ask("/decisions", { body }),
    ask("board", { headers: { host: "board.example" } }),
    ...["http://board.example", "null", ""].map((origin) => ask("decisions", { body, headers: { origin } })),
  ]);
  expect(refused.map(({ status }) => status)).toEqual(refused.map(() => 403));
  expect((await ask("..%2Fmain.js")).status).toBe(404);
  expect(world.github.writes).toEqual([]);

  for (const path of ["", "main.js", "main.css", "board", `checklists/${number}`]) {
    const { status, headers, text } = await ask(path);
    expect(status).toBe(200);
    expect(headers["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'self';/);
    expect(text).not.toContain(env.GH_TOKEN);
  }
});

test("a decision that is malformed, or for something not on the board, posts nothing", async () => {
  const { world, repository, read, decide } = await served();
  const pull = judged(repository, "check");
  const issue = repository.openIssue({ by: "author", title: "Not a card" });
  await read();

  const nothing = { error: expect.stringContaining("Nothing was posted") };
  expect(await decide({ kind: "reject", reason: " \n", from: "plan" }, pull)).toEqual(nothing);
  expect(await decide({ kind: "reject", reason: "x".repeat(2001), from: "plan" }, pull)).toEqual(nothing);
  expect(await decide({ kind: "verify override", note: "" }, pull)).toEqual(nothing);
  expect(await decide(APPROVE, { ...pull, head: "abcdef1\n/verify allow" })).toEqual(nothing);
  expect(await decide(APPROVE, { ...pull, head: null }, { ...issue, head: null })).toEqual(
    [pull, issue].map(({ number }) => ({ number, error: expect.stringContaining("not on the board") })),
  );
  expect(world.github.writes).toEqual([]);
});

test("a rate limit ends a batch, and each card that it left out is named", async () => {
  const { world, repository, read, decide } = await served();
  const pulls = [1, 2, 3].map(() => judged(repository, "check"));
  await read();
  world.github.faults.add({ on: "write", nth: 2, answer: "rate-limit" });

  const limited = expect.stringMatching(/rate limit/i);
  expect(await decide(APPROVE, ...pulls)).toEqual([
    { number: 1, source: `c${pulls[0].comments.at(-1).id}` },
    { number: 2, error: limited },
    { number: 3, error: limited },
  ]);
  expect(pulls.map(({ comments }) => comments.length)).toEqual([2, 1, 1]);
});

test("the page's board of 200 pull requests loads in at most 10 requests", async () => {
  const repository = createShop(await quickWorld());
  for (let n = 0; n < 200; n++) judged(repository, "check", { chatter: n % 50 === 0 ? 130 : 0 });
  const { board } = await liveBoard(() => localGitHub(scratch(), envFor(repository))).read();
  expect(board.columns.check).toHaveLength(200);
  expect(repository.github.requests.length).toBeLessThanOrEqual(10);
});

test("an approval is not posted if a rejection has come that its author did not see", async () => {
  const { world, repository, read, ask } = await served();
  const pull = repository.open(style("red"));
  await world.settle();
  const [{ number, head, terms }] = (await read()).columns.check;
  await world.say(pull, "/reject Too red", "maintainer");
  await read();
  const { text } = await ask("decisions", { body: { decision: APPROVE, cards: [{ number, head, terms }] } });
  expect(text).toContain("What it asks you to sign has changed");
  expect(pull.comments.filter(({ author }) => author === "reviewer")).toEqual([]);
});

test("an update reads only the pull requests that changed", async () => {
  const { world, repository, read } = await served();
  const [, changed] = [1, 2].map(() => judged(repository, "check"));
  world.github.advance(MINUTE);
  await read();
  changed.comments[0].edit(summary("done"));
  const before = world.github.requests.length;

  await expect.poll(async () => (await read()).columns.done.length).toBe(1);
  const asked = JSON.stringify(world.github.requests.slice(before));
  expect(new Set(asked.match(/pullRequest\(number: \d+\)/g))).toEqual(new Set(["pullRequest(number: 2)"]));
});

test("a decision is for the head that its author saw, and not for one pushed since", async () => {
  const { world, repository, read, decide } = await served();
  const pull = repository.open(style("yellow"));
  await world.settle();
  const [seen] = (await read()).columns.check;
  pull.push(style("navy"));
  await world.settle();

  await decide(APPROVE, seen);
  expect((await world.settle(pull)).replies.at(-1)).toContain(`That was for \`${seen.head.slice(0, 12)}\``);

  await decide({ kind: "reject", reason: "Too pale --from task", from: "implementation" }, seen);
  expect((await world.settle(pull)).column).toBe("check");
  pull.forcePush(seen.head);
  const rejected = await world.settle(pull);
  expect(rejected.headline).toContain("Rejected by reviewer: Too pale --from task");
  expect(rejected.summary).toContain("| implementation |");
});

test("no reason or note can add a command, change the one that it goes with, or be altered", () => {
  const pieces = ["/approve", "/verify override x", "/reject", "\n", "\r", "\r\n", "\u2028", " ", "\t", "`", "x", "\\"];
  pieces.push("```", "```verbatim\n", "\n```", "~~~", "<!--", "From: a@example.com", "/* x */", "> ");
  const words = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => parts.join(""));
  const head = "a".repeat(40);
  const property = fc.property(words, fc.constantFrom("approve", "reject"), (text, kind) => {
    const comment = commentFor({ kind, note: text, reason: text, from: "plan" }, head);
    const note = text.replace(/\r\n?/g, "\n").trim();
    expect(parseCommands(comment)).toEqual([{ kind, words: head.slice(0, 12), note }]);
  });
  fc.assert(property, { seed: 8, numRuns: 3000 });
});

test("a port that is taken, or a flag that cannot be read, gives the remedy", async () => {
  const { url } = await served();
  const tried = (...flags) => cli(scratch(), ["board", ...flags]);
  const refusal = (pattern) => ({ code: 2, stderr: expect.stringMatching(pattern) });
  expect(await tried("--port", new URL(url).port)).toMatchObject(refusal(/cannot be used.*Choose another/));
  expect(await tried("--web", "--refresh", "soon")).toMatchObject(refusal(/such as "30s"/));
  expect(await tried("--web", "--json")).toMatchObject(refusal(/cannot be used with/));
});

test("the address that a browser is started with works once", async () => {
  const { url, launchUrl, server } = await serveBoard(liveBoard(null), 0, 1000);
  onTestFinished(() => void server.close());
  const open = () => fetch(launchUrl, { redirect: "manual" });
  expect(new URL((await open()).headers.get("location"), url).href).toBe(url);
  expect((await open()).status).toBe(403);
});
