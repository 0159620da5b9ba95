import { expect, test } from "vitest";
import { selectCycles } from "../../src/select/select-cycles.ts";
import { changeOf, cycleOf, requestFor } from "./support.ts";

const CHANGED = { "src/new.js": ["a", "b", "lib/old.js"], "scripts/check.sh": ["a", "b"] };
const nothingChanged = { change: changeOf({}) };
const incomplete = { change: { ...changeOf(CHANGED), complete: false } };

test.each([
  ["Paths: docs/", { forced: ["it"] }, true, "forced", ""],
  ["Paths: docs/", { forced: ["it"], ...nothingChanged }, true, "forced", ""],
  ["When: always", {}, true, "always", ""],
  ["When: always", nothingChanged, false, "paths", ""],
  ["When: x\nPaths: src/", {}, true, "paths", "src/new.js"],
  ["Paths: lib/", {}, true, "paths", "lib/old.js"],
  ["Paths: docs/\nRun: bash ./scripts/check.sh", {}, true, "paths", "scripts/check.sh"],
  ["Paths: docs/", {}, false, "paths", ""],
  ["When: x\nPaths: docs/", { send: "nothing" }, false, "paths", ""],
  ["When: x\nPaths: docs/", {}, true, "fallback", ""],
  ["When: x", { send: "nothing" }, true, "fallback", ""],
  ["When: x", { env: { OPENAI_API_KEY: "", VERIFY_CYCLES_MODEL_COMMAND: " " } }, true, "fallback", ""],
  ["Every: 7 days", {}, false, "paths", ""],
  ["Every: 7 days", incomplete, false, "paths", ""],
  ["Paths: docs/", incomplete, true, "fallback", ""],
  ["When: x\nPaths: docs/", { send: "nothing", ...incomplete }, true, "fallback", ""],
])("%j, case %#", async (labels, rest, selected, by, file) => {
  const request = requestFor(CHANGED, { cycles: [await cycleOf("it", labels)], ...rest });
  const { selections } = await selectCycles(request);
  expect(selections).toEqual([{ id: "it", selected, by, file, reason: expect.stringMatching(/\w/) }]);
  expect(request.change.reads).toEqual([]);
});

test("a missing model and an incomplete list each give one warning, with the remedy", async () => {
  const cycles = [await cycleOf("a", "When: x"), await cycleOf("b", "When: y")];
  const warningsOf = async (rest) => (await selectCycles(requestFor(CHANGED, { cycles, ...rest }))).warnings;
  expect(await warningsOf({})).toEqual([expect.stringContaining("Set OPENAI_API_KEY")]);
  expect(await warningsOf(incomplete)).toEqual([expect.stringContaining("Split the change")]);
});
