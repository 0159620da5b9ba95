import { expect, test } from "vitest";
import { MINUTE } from "../../src/base/duration.ts";
import { served } from "../board/served.ts";
import { rule } from "../world/scenario.ts";
import { createShop, cycle, style, waitingPull } from "../world/shop.ts";
import { GREEN, WAITING } from "../world/view.ts";

const look = cycle("visual-check", "Visual check", "Paths: site", "Preview: Staging", "", "- [ ] Look");
const both = (seen) => [seen.row("Visual check"), seen.checklist("Visual check").body];
const twice = (text) => [expect.stringContaining(text), expect.stringContaining(text)];

rule("Preview: links to this head's deployment or status as it arrives, and decides nothing", async (world) => {
  const repository = createShop(world, look, { init: [] });
  const pull = repository.open(style("red"));
  expect(both(await world.settle(pull))).toEqual(twice("The preview `Staging` has not come"));

  const before = [world.jobs().length, world.github.writes.length];
  repository.checks.deploy(pull.head, "Staging", "in_progress");
  repository.checks.deploy(pull.head, "docs", "success", "https://docs.example/");
  repository.checks.addStatus(pull.head, { context: "coverage", state: "success" });
  await world.settle();
  expect([world.jobs().length, world.github.writes.length]).toEqual(before);

  repository.checks.deploy(pull.head, "staging", "success", "https://one.example/a(b)|c");
  const first = pull.head;
  expect(both(await world.settle(pull))).toEqual(twice(`${first.slice(0, 7)}](https://one.example/a%28b%29%7cc)`));

  pull.setDraft(true);
  pull.push(style("blue"));
  expect(both(await world.settle(pull)).join()).not.toContain("one.example");
  pull.setDraft(false);
  repository.checks.deploy(pull.head, "Staging", "success", "javascript:alert(1)");
  expect(both(await world.settle(pull))).toEqual(twice("without an http(s) address"));
  expect(await world.say(pull, "/approve")).toMatchObject(GREEN);

  repository.checks.addStatus(pull.head, { context: "Staging", state: "success", target_url: "https://two.example/" });
  const seen = await world.settle(pull);
  expect(both(seen)).toEqual(twice("](https://two.example/)"));
  expect(seen).toMatchObject(GREEN);
});

rule("Preview: taking an old link out never makes the gate the last editor of somebody else's text", async (world) => {
  const pull = await waitingPull(world, look);
  pull.setDraft(true);
  // The new record knows no checksum of the checklist.
  (await world.settle(pull)).summaries[0].delete("author");
  const checklist = (await world.settle(pull)).checklist("Visual check");
  const forged = `${world.see(pull).summaries[0].body}\n🔗 [Open the preview of 0000000](https://old.example/)`;
  checklist.edit(forged, "author");
  await world.say(pull, "/verify");
  expect(checklist.body).toBe(forged);
});

rule(
  "Preview: an older workflow says what its token lacks, and a sweep finds the status",
  async (world) => {
    const pull = await waitingPull(world, look);
    expect(world.see(pull)).toMatchObject(WAITING);
    expect(both(world.see(pull))).toEqual(twice("Give it `deployments: read`: run `verify-cycles init --update`"));

    const status = { context: "Staging", state: "success", target_url: "https://one.example/" };
    pull.repository.checks.addStatus(pull.head, status);
    await world.pass(6 * MINUTE);
    expect(both(world.see(pull))).toEqual(twice("](https://one.example/)"));
  },
  { only: "Action" },
);

test("Preview: an opened card is sent the address, with the commit that it is for", async () => {
  const { repository, world, read, ask } = await served(look);
  const pull = repository.open(style("red"));
  repository.checks.addStatus(pull.head, { context: "Staging", state: "success", target_url: "https://one.example/" });
  await world.settle();
  await read();
  const { text } = await ask(`checklists/${pull.number}`);
  expect(JSON.parse(text)).toMatchObject([{ preview: { head: pull.head, url: "https://one.example/" } }]);
});
