// What the record keeps, and that a record which a release once wrote always opens.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { decodeRecord } from "../../src/gate/record/record-format.ts";
import { cliIn } from "../gate/local.ts";
import { rule } from "../world/scenario.ts";
import { createShop, readme, style, waitingPull } from "../world/shop.ts";
import { GREEN, WAITING } from "../world/view.ts";

const HOUR = 3_600_000;

/** Open pull requests hold records like these. Never regenerate them: add a file for a new version. */
const [plain, packed] = ["plain", "packed"].map((form) =>
  readFileSync(new URL(`../gate/records/version-1-${form}.txt`, import.meta.url), "utf8"),
);

rule("the record keeps each rejection, its ticks, each note and each stay in Check", async (world) => {
  const pull = await waitingPull(world);
  const [checklist] = world.see(pull).checklists;
  checklist.tick("Nothing overflows");
  world.github.advance(HOUR);
  const rejection = await world.say(pull, "/reject Too red --from task\nSee the header.", "maintainer");
  rejection.comment.delete();

  pull.push(style("blue"));
  await world.settle();
  checklist.tick();
  world.github.advance(2 * HOUR);
  expect(await world.say(pull, "/approve\nChecked on a phone.")).toMatchObject(GREEN);

  const { decisions, stays } = (await cliIn(pull.repository)(["explain", "1", "--json"])).json();
  expect(decisions).toMatchObject([
    { kind: "reject", by: "maintainer", iteration: 1, from: "task", ticks: [{ id: "visual-check", ticks: [1] }] },
    { kind: "approve", by: "reviewer", ticks: [{ id: "visual-check", ticks: [0, 1] }] },
  ]);
  expect(decisions.map(({ text }) => text)).toEqual(["Too red\nSee the header.", "Checked on a phone."]);
  expect(Date.parse(decisions[0].at)).toBe(Date.parse(rejection.comment.createdAt));
  expect(stays.map(({ entered, left }) => Math.round((Date.parse(left) - Date.parse(entered)) / HOUR))).toEqual([1, 2]);
});

test("a version 1 record opens with nothing lost, plain or packed", () => {
  const stored = JSON.parse(plain.slice(plain.indexOf("{"), plain.lastIndexOf("}") + 1));
  const decisions = stored.decisions.map(({ refused, ...rest }) =>
    refused ? { ...rest, refused: { text: refused } } : rest,
  );
  const whole = { ...stored, version: 2, facts: { ...stored.facts, key: "" }, decisions };
  expect(decodeRecord(plain)).toMatchObject(whole);
  expect(decodeRecord(packed)).toMatchObject(whole);
});

rule("a version 1 record is carried on, and one from a later release is left as it is", async (world) => {
  const repository = createShop(world);
  const later = plain.replace('"version":1', '"version":99');
  const pulls = [plain, packed, later].map((record, n) => {
    const pull = repository.open(readme(`Change ${n}.`));
    pull.comment(`${record}An earlier summary`, world.gate.login);
    return pull;
  });
  await world.settle();

  for (const pull of pulls.slice(0, 2)) {
    expect(world.see(pull)).toMatchObject({ ...WAITING, summaries: [pull.comments[0]] });
    expect(world.see(pull).row("Too red")).toContain("maintainer");
    expect(world.see(pull).summary).not.toContain("edited or deleted");
  }
  expect(world.see(pulls[2])).toMatchObject({ check: "failure", description: expect.stringContaining("Upgrade") });
  expect(pulls[2].comments).toMatchObject([{ editor: null }]);
});
