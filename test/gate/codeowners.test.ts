import { expect, test } from "vitest";
import { describeVerdict } from "../../src/render/sentences/verdict.ts";
import { loadRules, loopApprovers } from "../../src/rules/load-rules.ts";
import { loadOwners } from "../../src/rules/owners/load-owners.ts";
import { memoryTree } from "../flow/memory-tree.ts";
import { rule } from "../world/scenario.ts";
import { config, createShop, cycle, readme, style, waitingPull } from "../world/shop.ts";
import { GREEN, WAITING } from "../world/view.ts";
import { play } from "./in-memory.ts";

const owned = (trigger, who = "codeowners") => cycle("look", "Look", trigger, `Approvers: ${who}`, "", "- [ ] Fine");
const OWNERS = { CODEOWNERS: "/a/ @ann @amy\n/b/ @bob\n/mail/ eve@example.com\n/own/ @author\n" };
const ALWAYS = owned("When: always");
const said = (judged) => `${describeVerdict(judged).headline}. ${describeVerdict(judged).action}`;

test.each([
  ["*.js", ["a.js", "x/.y/a.js"], ["a.JS", "a.jsx"]],
  ["docs/*", ["docs/a.md"], ["docs/x/a.md", "x/docs/a.md"]],
  ["/*", ["a"], ["x/a"]],
  ["apps/", ["apps/a", "x/apps/y/a"], ["apps", "Apps/a"]],
  ["/build/logs", ["build/logs", "build/logs/x/a"], ["x/build/logs"]],
  ["**/logs", ["logs/a", "x/y/logs/a"], ["blogs/a"]],
  ["my\\ notes/", ["my notes/a"], ["my/a"]],
  ["/app/[id]/", ["app/[id]/a"], ["app/i/a"]],
  ["/app/\\[id\\]/", ["app/[id]/a"], ["app/i/a"]],
  ["!a", [], ["a", "!a", "..."]],
])("the pattern %s", async (pattern, yes, no) => {
  const owners = await loadOwners(memoryTree({ CODEOWNERS: `\ufeff* @all\r\n# x\r\n${pattern}\t@one # @not\r\n` }));
  const ownersOf = (path) => owners.lineFor(path).owners.join();
  expect([...yes, ...no].map(ownersOf)).toEqual([...yes.map(() => "one"), ...no.map(() => "all")]);
});

test("the file in .github goes before the root's, and that before the one in docs", async () => {
  const fileIn = async (...paths) =>
    (await loadOwners(memoryTree(Object.fromEntries(paths.map((path) => [path, ""]))))).file;
  expect(await fileIn("docs/CODEOWNERS", "CODEOWNERS", ".github/CODEOWNERS")).toBe(".github/CODEOWNERS");
  expect(await fileIn("docs/CODEOWNERS", "CODEOWNERS")).toBe("CODEOWNERS");
});

test.each([
  ["one owner is enough for a file", ALWAYS, ["a/1", "free"], ["amy"], "success"],
  ["another file's owner is not", ALWAYS, ["a/1"], ["bob", "admin", "codeowners"], "waiting"],
  ["each set of owners must sign", ALWAYS, ["a/1", "b/1"], ["ann", "amy"], "waiting"],
  ["and then it is signed", ALWAYS, ["a/1", "b/1"], ["ann", "bob"], "success"],
  ["only the files in its paths count", owned("Paths: a"), ["a/1", "b/1"], ["ann"], "success"],
  ["even if those have no owner", owned("Paths: free"), ["free", "b/1"], ["bob"], "waiting"],
  ["all count if selection names none", owned("When: Styles change"), ["a/1", "b/1"], ["ann"], "waiting"],
  [
    "someone named beside it signs for all",
    owned("When: always", "codeowners, lea"),
    ["a/1", "mail/1"],
    ["lea"],
    "success",
  ],
  ["with an @ it is a user", owned("When: always", "@codeowners"), ["a/1"], ["codeowners"], "success"],
  [
    "the config can name them",
    config("check: required", "approval: { approvers: [codeowners] }"),
    ["b/1"],
    ["bob"],
    "success",
  ],
  ["or that user", config("check: required", 'approval: { approvers: ["@codeowners"] }'), ["b/1"], ["bob"], "waiting"],
])("%s", async (_, files, paths, signers, state) => {
  const { verdict } = await play({ ...OWNERS, ...files }, { paths }, ...signers.map((who) => [who, "/approve"]));
  expect(verdict.state).toBe(state);
});

test.each([
  [["free"], /names no owner for the files that call for it.*name a user or team.*override/],
  [["a/1", "mail/1"], /no @user or @org\/team for `mail\/1`, and an e-mail address cannot sign/],
  [["a/1", "own/1"], /no owner of `own\/1` may sign: author is the author/],
  [["a/1", "b/1"], /`ann` or `amy` \(for `a\/1`\) and `bob` \(for `b\/1`\) can comment/],
])("a change to %j is told who can sign, or why nobody can", async (paths, words) => {
  expect(said(await play({ ...OWNERS, ...ALWAYS }, { paths }, ["reviewer", "/approve"]))).toMatch(words);
});

test("without a CODEOWNERS, the word is the login that it was in release 1.0.0", async () => {
  expect((await play(ALWAYS, ["reviewer", "/approve"])).verdict.state).toBe("waiting");
  expect((await play(ALWAYS, ["codeowners", "/approve"])).verdict.state).toBe("success");
});

test("a loop cycle is for the owners of its own file, and never for anyone", async () => {
  const approvers = async (CODEOWNERS) => {
    const rules = await loadRules(memoryTree({ ...owned("Every: 7 days"), CODEOWNERS }));
    return loopApprovers(rules.cycles[0], rules);
  };
  expect([await approvers(".claude/ @ann"), await approvers("/b/ @bob")]).toEqual([["ann"], ["(no code owner)"]]);
});

const visual = cycle("visual-check", "Visual check", "When: Styles change", "Approvers: codeowners", "", "- [ ] Look");

rule("the target's CODEOWNERS says who is asked and who signs", async (world) => {
  const files = { ...visual, ".github/CODEOWNERS": "* @maintainer\n" };
  const repository = createShop(world, files, { init: [] });
  const pull = repository.open({ ...style("red"), ...readme("More."), ".github/CODEOWNERS": "* @reviewer\n" });
  expect((await world.settle(pull)).row("The change itself")).toContain("It changes `.github/CODEOWNERS`");
  expect(pull.reviewRequests).toEqual(["maintainer"]);
  expect((await world.say(pull, "/approve visual-check")).reply).toContain("Only `maintainer` can sign");
  expect(await world.say(pull, "/approve", "maintainer")).toMatchObject(GREEN);

  repository.commit({ ".github/CODEOWNERS": "* @admin\n" });
  const seen = await world.settle(pull);
  expect(seen).toMatchObject(WAITING);
  expect(seen.row("Visual check")).toContain("The approval by maintainer was dropped");
  expect(pull.reviewRequests).toEqual(["maintainer", "admin"]);
});

rule("the one file that the model names does not spare the owners of another", async (world) => {
  const repository = createShop(world, { ...visual, CODEOWNERS: "site/ @reviewer\ntill/ @maintainer\n" });
  const pull = repository.open({ ...style("red"), "till/style.css": "h1 { color: red; }\n" });
  await world.settle();
  expect(await world.say(pull, "/approve")).toMatchObject(WAITING);
  expect(await world.say(pull, "/approve", "maintainer")).toMatchObject(GREEN);
});

rule("a team that owns the file signs, or is said to be unreadable", async (world) => {
  const files = { ...visual, CODEOWNERS: "site/ @acme/design\n" };
  const pull = await waitingPull(world, files, { teams: { design: ["reviewer"] } });
  const unreadable = { ...WAITING, reply: expect.stringContaining("cannot read the members of `acme/design`") };
  expect(await world.say(pull, "/approve")).toMatchObject(world.door.name === "App" ? GREEN : unreadable);
});

rule("with no CODEOWNERS, the check says so and mentions nobody", async (world) => {
  const seen = world.see(await waitingPull(world, visual));
  expect(seen).toMatchObject({ ...WAITING, replies: [] });
  expect(seen.headline).toMatch(/there is no CODEOWNERS on `main`.*\nAdd `.github\/CODEOWNERS`/);
});

rule("an owner's signature is carried over, and a moved file needs both its owners", async (world) => {
  const CODEOWNERS = "site/ @reviewer\nold/ @maintainer\n";
  const files = { ...owned("Paths: site, old"), ...config("carry-over: true"), CODEOWNERS, "old/a.txt": "Text\n" };
  const pull = world.createRepository(files).open(style("red"));
  await world.settle();
  expect(await world.say(pull, "/approve")).toMatchObject(GREEN);
  pull.push(readme("More."));
  expect(await world.settle(pull)).toMatchObject(GREEN);

  pull.push({ "old/a.txt": null, "site/a.txt": "Text\n" });
  await world.settle();
  expect((await world.say(pull, "/approve")).headline).toMatch(/another reviewer.*\n`maintainer` can/);
  expect(await world.say(pull, "/approve", "maintainer")).toMatchObject(GREEN);
});
