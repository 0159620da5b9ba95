import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { withFault } from "./bundle.ts";
import { FAULTS } from "./faults.ts";
import { simulate } from "./simulate.ts";
import { tooRare } from "./tally.ts";

test("a seeded share of the histories holds, and reaches every interesting state", async () => {
  const tally = await simulate(100, 1);
  expect(tally.failure && JSON.stringify(tally.failure)).toBeUndefined();
  expect(tooRare(tally)).toEqual([]);
});

test.each(["oracle.ts", "world.ts", "repository.ts", "acts.ts", "advice.ts"])(
  "%s shares no code with the gate",
  (file) => {
    expect(readFileSync(new URL(file, import.meta.url), "utf8")).not.toContain('from "../');
  },
);

test.each(FAULTS)("the fault $name can still be planted", (fault) => {
  expect(withFault(fault)).toContain(fault.wrong);
});
