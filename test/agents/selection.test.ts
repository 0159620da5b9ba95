// With no model set up, the agent that is running selects.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CONFIG, cycle, editedRepo, stop } from "./payloads.ts";

const HOMEPAGE = cycle("homepage", "false", "When: The homepage changes\nPaths: index.html");
const LOOK = { ".claude/verify-cycles/look.md": "# Look\n\nWhen: Styles change\n\n- [ ] It looks right\n" };
const SKIP = ["--skip", "homepage=Only app.txt changed"];

test("the agent is offered what a model may skip, and its reasons reach the receipt and the user", async () => {
  const repo = editedRepo({ ...HOMEPAGE, ...LOOK });
  const { reason } = await stop(repo.dir);
  expect(reason).toMatch(
    /--skip 'ID=your reason'.*\n- homepage, when: The homepage changes\n- look, when: Styles change$/,
  );

  const report = (await repo.cli(["run", "--json", ...SKIP, "--skip", "look=No style\nchanged"])).json();
  expect(report).toMatchObject({ verdict: "APPROVED", warnings: [] });
  const skip = { id: "homepage", by: "agent", reason: "Only app.txt changed" };
  expect(report.cycles[0]).toMatchObject({ ...skip, selected: false });
  const receipt = JSON.parse(readFileSync(join(repo.dir, ".verify-cycles/receipt.json"), "utf8"));
  expect(receipt.cycles[0]).toMatchObject({ ...skip, outcome: "skipped" });
  expect((await repo.cli(["status"])).stdout).toMatch(/^Verified.*The agent skipped homepage: Only app.txt changed/s);
  expect((await stop(repo.dir)).systemMessage).toBe(
    "verify-cycles: The agent skipped homepage: Only app.txt changed\nverify-cycles: The agent skipped look: No style changed",
  );

  // The skips last as long as the content does.
  expect((await repo.cli(["done", "--", "true"])).code).toBe(0);
  repo.write({ "app.txt": "good, once more\n" });
  expect((await repo.cli(["run"])).stdout).toContain("BLOCK:homepage");
});

const answer = JSON.stringify({ cycles: [{ id: "homepage", file: "", reason: "It may.", decision: "run" }] });

test.each([
  ["its Paths: match", { "index.html": "" }, {}],
  ["it has When: always", cycle("homepage", "false"), {}],
  [
    "no model may skip it",
    { ...cycle("homepage", "false", "When: It changes"), [CONFIG]: "model: { send: nothing }" },
    {},
  ],
  ["a model selected it", {}, { VERIFY_CYCLES_MODEL_COMMAND: `cat >/dev/null; echo '${answer}'` }],
  ["the model failed", {}, { VERIFY_CYCLES_MODEL_COMMAND: "false" }],
])("a cycle runs all the same when %s", async (_, edits, env) => {
  const repo = editedRepo(HOMEPAGE);
  repo.write(edits);
  const { code, stdout } = await repo.cli(["run", ...SKIP], { env });
  expect([code, stdout]).toEqual([1, expect.stringContaining("homepage cannot be skipped.")]);
});

test("a failure cannot be skipped away, and a skip needs a known cycle and a reason", async () => {
  const repo = editedRepo(HOMEPAGE);
  await repo.cli(["run"]);
  expect((await repo.cli(["run", ...SKIP])).stdout).toContain("homepage cannot be skipped. It failed on this content.");
  repo.write({ "app.txt": "another edit\n" });
  expect((await repo.cli(["run", ...SKIP])).stdout).toContain("homepage cannot be skipped. It failed in the last run.");
  for (const [skip, message] of [
    ["homepage", "gives no reason"],
    ["homepage= .", "gives no reason"],
    ["home=No", "Choose from: homepage, unit"],
  ]) {
    expect(await repo.cli(["run", "--skip", skip])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  }
});
