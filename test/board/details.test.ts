// What an opened card is sent, and what a tick writes.
import { expect, test } from "vitest";
import { renderMarkdown } from "../../src/tools/board/details/markdown.ts";
import { config, cycle, page, readme, style } from "../world/shop.ts";
import { served } from "./served.ts";

const lines = (count, edits = {}) => Array.from({ length: count }, (_, n) => `${edits[n] ?? `line ${n}`}\n`).join("");
const summed = (files) => files.map(({ name, status, diff }) => `${status} ${name} +${diff?.added} -${diff?.removed}`);

async function withPull(files, changes, more) {
  const board = await served(files);
  const pull = board.repository.open(changes, more);
  await board.world.settle();
  await board.read();
  const post = async (path, body) => JSON.parse((await board.ask(path, { body })).text);
  const seen = () => ({ number: pull.number, head: pull.head });
  return { ...board, pull, post, seen, details: (earlier) => post("details", { ...seen(), earlier }) };
}

test("the many files of one checklist do not bury the only file of another", async () => {
  const many = Object.fromEntries(Array.from({ length: 21 }, (_, n) => [`api/${n}.txt`, `${n}\n`]));
  const { details } = await withPull(cycle("api", "API", "Paths: api", "", "- [ ] Stable"), {
    ...many,
    ...style("red"),
  });
  expect((await details()).files[0]).toMatchObject({ name: "site/style.css", diff: { added: 1 } });
});

test("files that called for a checklist come first, every kind of change is told, and a large diff waits", async () => {
  const files = { "old.txt": lines(9), "gone.txt": "x\n", "run.sh": "true\n", "dos.txt": "a\r\n" };
  const { details, post } = await withPull(files, {
    ...style("red"),
    ...page("Hello"),
    "old.txt": null,
    "new.txt": lines(9),
    "gone.txt": null,
    "run.sh": { content: "true\n", mode: "100755" },
    "dos.txt": "a\n",
    "logo.png": "\0".repeat(99),
    "big.txt": lines(900),
    "x\u202e.txt": "a\u202eb",
  });
  const { files: shown, commands } = await details();
  const file = (name) => shown.find((file) => file.name === name);

  expect(shown[0]).toMatchObject({ name: "site/style.css", checklists: ["Visual check"], diff: { added: 1 } });
  expect(file("old.txt → new.txt").status).toBe("renamed");
  expect(file("gone.txt")).toMatchObject({ status: "deleted", diff: { removed: 1 } });
  expect(file("run.sh").diff.remarks).toEqual(["It is now executable."]);
  expect(file("logo.png").diff.remarks).toEqual(["It is not text."]);
  expect(file("dos.txt").diff.html).toContain("\\r");
  expect(file("x\\u{202e}.txt").diff.html).toMatch(/a\\u\{202e\}b[^]*No newline/);
  expect(file("big.txt").diff).toBe(null);
  expect((await post("diff", file("big.txt").comparison)).added).toBe(900);
  expect(commands.homepage).toEqual({ run: ["./scripts/check-homepage.sh"], checks: [], outdated: false });
});

test("since an earlier head, a rebase shows nothing, and only the author's own edits show", async () => {
  const changes = { ...style("red"), ...readme("More"), "a.txt": lines(30, { 20: "mine" }) };
  const { repository, pull, details } = await withPull({ "a.txt": lines(30) }, changes);
  const earlier = pull.head;
  const since = async () => (await details(earlier)).since.files;

  repository.commit({ "a.txt": lines(30, { 0: "one\ntwo", 18: "theirs" }), "other.txt": "theirs\n" });
  pull.rebase();
  expect(await since()).toEqual([]);

  const edited = lines(30, { 0: "one\ntwo", 18: "theirs", 20: "mine", 28: "later" });
  pull.push({ "a.txt": edited, "b.txt": "new\n", ...readme("We sell things.") });
  expect(summed(await since())).toEqual(["changed README.md +1 -1", "changed a.txt +1 -1", "added b.txt +1 -0"]);

  repository.commit({ "a.txt": lines(30, { 20: "clash" }) });
  pull.forcePush(
    repository.createCommit(repository.tip(), { ...changes, "a.txt": lines(30, { 20: "both" }) }, { by: "author" }),
  );
  expect(await since()).toMatchObject([
    { name: "a.txt", diff: { added: 1, remarks: [expect.stringContaining("target branch")] } },
  ]);
  expect((await details("f".repeat(40))).since).toEqual({ error: expect.stringContaining("404") });
});

test("ticks made at once all stay, alter nothing else, and land only on what was read", async () => {
  const visual = cycle(
    "visual-check",
    "Visual check",
    "When: always",
    "",
    "```",
    "- [ ] An example",
    "```",
    "",
    "- [ ] 🙂 One",
    "- [ ] Two",
  );
  const files = { ...visual, ...config("approval:", "  require-ticks: true") };
  const { world, pull, ask, post, seen, decide } = await withPull(files, style("red"));
  const [{ id, version, items }] = JSON.parse((await ask("checklists/1")).text);
  const tick = (item, more) => post("ticks", { ...seen(), checklist: id, version, item, ticked: true, ...more });
  const comment = world.see(pull).checklist("Visual check");
  const before = comment.body;
  expect(items.map(({ text }) => text)).toEqual(["🙂 One", "Two"]);

  expect((await tick(0, { version: "older" })).error).toContain("has changed since you read it");
  expect((await tick(0, { head: "f".repeat(40) })).error).toContain("was pushed since");
  expect(comment.body).toBe(before);

  await Promise.all([tick(0), tick(1)]);
  expect(comment.body).toBe(before.replace("[ ] 🙂", "[x] 🙂").replace("[ ] Two", "[x] Two"));
  await decide({ kind: "approve", note: "" }, pull);
  expect((await world.settle(pull)).check).toBe("success");
});

test("a description that would take minutes to parse is shown as it was typed", () => {
  const text = `${"- ".repeat(32_000)}<b>`;
  expect(renderMarkdown(text)).toBe(`<pre>${text.replace("<", "&lt;")}</pre>`);
});
