import fc from "fast-check";
import { expect, test } from "vitest";
import { parseCycle } from "../../src/rules/cycles/parse-cycle.ts";
import { matchPaths } from "../../src/rules/globs/match-paths.ts";
import { CYCLE_PIECES } from "./pieces.mjs";

const options = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 1000) };
const anyText = fc.string({ unit: fc.constantFrom(...CYCLE_PIECES), maxLength: 40, size: "max" });
const parse = (text) => parseCycle("one", "one.md", text);

test("any text gives a cycle or a warning, and each warning is on one of its lines", async () => {
  const property = fc.asyncProperty(anyText, async (text) => {
    const { cycle, problems } = await parse(text);
    expect(cycle ?? problems[0]).toBeDefined();
    expect(problems.filter(({ line }) => !(line >= 1 && line <= text.split("\n").length))).toEqual([]);
    expect(matchPaths(cycle?.paths ?? [])("src/a")).toBeTypeOf("boolean");
  });
  await fc.assert(property, options);
});

const aside = fc.constantFrom(
  "",
  "# note",
  "  # note",
  "// note",
  "<!-- note -->",
  "note",
  "Note:",
  "  - sub",
  "> note",
);
const asides = fc.array(aside, { maxLength: 3 });

test("whatever stands between two items, the second counts or there is a warning", async () => {
  const property = fc.asyncProperty(fc.constantFrom("- ", "  - ", "1. ", "  "), asides, async (marker, between) => {
    const { cycle, problems } = await parse(["# T", "Paths:", `${marker}a/**`, ...between, `${marker}b/**`].join("\n"));
    expect(cycle.paths.includes("b/**") || (cycle.always && problems.length > 0)).toBe(true);
  });
  await fc.assert(property, options);
});
