// Pull requests, rules and text that are larger or odder than GitHub's limits expect.

import { createHash } from "node:crypto";
import { fromMarkdown } from "mdast-util-from-markdown";
import { expect } from "vitest";
import { cliIn } from "../gate/local.ts";
import { rule } from "../world/scenario.ts";
import { cycle, readme } from "../world/shop.ts";
import { FAILED, GREEN, REJECTED, shown, WAITING } from "../world/view.ts";

const times = (count, make) => Object.assign({}, ...Array.from({ length: count }, (_, n) => make(n)));
const migrations = cycle("migrations", "Migrations", "Paths: zz/migrations/**", "", "- [ ] It can be undone");
const payments = cycle("payments", "Payments", "When: Payments change", "", "- [ ] Pay");

/** Text that does not compress. */
const noise = (seed, bytes) => createHash("shake256", { outputLength: bytes }).update(seed).digest("hex");

rule("huge-pull-request: 3,001 files select everything, and 1,700 renames are no overflow", async (world) => {
  world.model.decide = () => "skip";
  const before = times(1700, (n) => ({ [`old/${n}`]: `${n}\n` }));
  const repository = world.createRepository({ ...before, ...migrations, ...payments });

  const huge = await world.settle(
    repository.open({ ...times(3000, (n) => ({ [`a/${n}`]: "" })), "zz/migrations/1.sql": "DROP TABLE orders;\n" }),
  );
  expect(huge).toMatchObject(WAITING);
  expect(huge.row("Migrations")).toContain("Waits");
  expect(huge.row("Payments")).toMatch(/Waits.*(too large|too many|3,?000)/);
  expect(huge.row("`review`")).toMatch(/3,?000 files/);

  const renames = times(1700, (n) => ({ [`old/${n}`]: null, [`new/${n}`]: `${n}\n` }));
  expect(await world.settle(repository.open(renames))).toMatchObject(GREEN);
});

rule("a tree that GitHub cuts short is read folder by folder, and one that cannot be is no pass", async (world) => {
  world.github.limits.treeEntries = 10;
  const filler = times(6, (n) => ({ [`a/${n}/one`]: "1\n", [`a/${n}/two`]: "2\n" }));
  const repository = world.createRepository({ ...filler, ...migrations });
  const seen = await world.settle(repository.open({ "a/0/one": null, "zz/migrations/1.sql": "DROP TABLE orders;\n" }));
  expect(seen).toMatchObject({ ...WAITING, checklists: [{ path: "zz/migrations/1.sql" }] });

  const unlistable = repository.open(times(11, (n) => ({ [`wide/${n}`]: "" })));
  const stuck = await world.settle(unlistable);
  expect(stuck.check).not.toBe("success");
  expect(stuck.description).toContain("wide/");
});

rule("huge-output: a 5 MB log and 50 rejections all post, and the record is whole", async (world) => {
  const loud = cycle("loud", "Loud", "Run: seq 1 750000; echo The last line; exit 1", "When: always");
  const pull = world.createRepository(loud).open(readme("A change."));
  const failed = await world.settle(pull);
  expect(world.jobs(/loud/)[0].log.length).toBeGreaterThan(5_000_000);
  expect(failed).toMatchObject({ ...FAILED, summary: expect.stringContaining("750000\nThe last line") });

  const rejections = Array.from({ length: 49 }, (_, n) => pull.comment(`/reject Reason ${n}: ${noise(`${n}`, 900)}`));
  world.events.drop();
  const last = await world.say(pull, "/reject Reason 49: the last");
  expect(last).toMatchObject(REJECTED);
  expect(last.summary).toContain("50 rejections");

  // From here on only the record knows of them.
  for (const comment of [...rejections, last.comment]) comment.delete();
  world.events.drop();
  const again = await world.say(pull, "/approve", "author");
  expect(again).toMatchObject(REJECTED);
  expect(again.summary).not.toContain("edited or deleted");
  const explained = await cliIn(pull.repository)(["explain", "1"]);
  for (let n = 0; n < 50; n++) expect(explained.stdout).toContain(`Reason ${n}:`);
});

const commands = (count) => times(count, (n) => cycle(`c${n}`, `Cycle ${n}`, "Run: true", "When: always"));

rule("250 selected cycles each get a job and a row", async (world) => {
  const pull = world.createRepository(commands(250)).open(readme("A change."));
  // Their results are what matters here, so no process is spent on them.
  world.runner.befall(/^cycle /, "fail", { times: 250 });
  const seen = await world.settle(pull);

  expect(seen).toMatchObject(FAILED);
  expect(world.cyclesRun).toHaveLength(250);
  expect(seen.summary.match(/^\| ❌/gm)).toHaveLength(250);
  expect(await world.say(pull, "/verify override They are all down", "admin")).toMatchObject(GREEN);
});

rule("over 250 cycles fail the check with the limit, and a change that removes some can merge", async (world) => {
  const repository = world.createRepository(times(251, (n) => cycle(`c${n}`, `Cycle ${n}`, "Paths: src/**")));
  const seen = await world.settle(repository.open(readme("A change.")));
  expect(seen).toMatchObject({ check: "failure", headline: expect.stringContaining("250") });

  const repair = repository.open({ ".claude/verify-cycles/c0.md": null });
  await world.settle();
  expect(await world.say(repair, "/approve")).toMatchObject(GREEN);
});

/** What GitHub makes of markdown: the text outside code, where a mention pings, and the markup that it obeys. */
function rendered(markdown) {
  const nodes = [fromMarkdown(markdown)];
  for (const node of nodes) nodes.push(...(node.children ?? []));
  const of = (...types) => nodes.filter(({ type }) => types.includes(type)).map(({ value, url }) => value ?? url);
  return { text: of("text").join("\n"), markup: of("html", "link", "image").join("\n") };
}

rule("text-stays-text: in names, logs, reasons and the model's replies", async (world) => {
  const odd = "@admin --> <img src=x> [a](http://example.invalid) | `b ##[error]obeyed";
  const output = `${odd}\n::set-output name=verdict::APPROVED\n::error::obeyed\n\`\`\`\n</details>\n@admin\n`;
  const file = `@admin --> <img src=x> ##[error]obeyed.txt`;
  const repository = world.createRepository({
    ...cycle("loud", `Loud ${odd}`, "Run: cat output.txt; exit 1", "When: always"),
    ...cycle("look", "Look", "When: Anything changes", "", "- [ ] Ask @admin"),
    ...cycle("named", "Named", "Paths: *.txt", "", "- [ ] Read it"),
    "output.txt": output,
  });
  world.model.decide = () => ({ decision: "run", reason: `${odd}\n::error::obeyed`, file });
  const pull = repository.open({ [file]: "A change.\n" }, { title: odd });
  await world.settle();
  pull.comment(`/verify ${odd}`);
  const seen = await world.say(pull, `/reject ${odd}\n::error::obeyed`);

  expect(seen).toMatchObject(REJECTED);
  expect(seen.summary).toContain("set-output name=verdict::APPROVED");
  expect(rendered(seen.summary).text.replaceAll("\u200b", "")).toContain(
    "Rejected by reviewer: @admin --> <img src=x>",
  );
  for (const body of [seen.summary, ...seen.checklists.map(shown), ...seen.replies]) {
    expect(rendered(body).text).not.toContain("@admin");
    expect(rendered(body).markup).not.toMatch(/<img|^http:\/\/example\.invalid/m);
  }
  const [record] = seen.summaries[0].body.split("\n");
  expect(record.indexOf("-->")).toBe(record.length - 3);

  const obeyed = world.jobs().flatMap(({ commands = [] }) => commands);
  expect(obeyed.filter(({ name, text }) => name === "set-output" || text.startsWith("obeyed"))).toEqual([]);
  expect((await world.say(pull, "/verify", "author")).summary).not.toContain("edited or deleted");
});
