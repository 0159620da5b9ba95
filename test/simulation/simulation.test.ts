import { globSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { withEdits } from "./bundle.ts";
import { FAULTS } from "./faults.ts";
import { simulate } from "./simulate.ts";
import { tooRare } from "./tally.ts";

test("a seeded share of the histories holds, and reaches every interesting state", async () => {
  const tally = await simulate(100, 2);
  expect(tally.failure && JSON.stringify(tally.failure)).toBeUndefined();
  expect(tooRare(tally)).toEqual([]);
});

test("the oracle and the world share no code with the gate", () => {
  const files = globSync(`${import.meta.dirname}/{oracle,world}/*.ts`);
  expect(files.length).toBeGreaterThan(0);
  for (const file of files) expect(readFileSync(file, "utf8")).not.toMatch(/from "\.\.\/(?!world\/)/);
});

test.each(FAULTS)("the fault $name can still be planted", ({ edit, given }) => {
  expect([...withEdits([...given, edit]).values()].join()).toContain(edit[2]);
});
