import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stop } from "../agents/payloads.ts";
import { createRepo, scratch } from "../support/warm-repo.ts";

const CONFIG = ".github/verify-cycles.yml";
const UNIT = ".claude/verify-cycles/unit.md";
const RECEIPT = ".verify-cycles/receipt.json";

const answer = (decision) => JSON.stringify({ cycles: [{ id: "unit", file: "", reason: "So it is.", decision }] });
/** A stand-in model, which calls for the cycle if it is shown src/a.js, or both notes. */
const MODEL = `case "$(cat)" in *src/a.js*|*note-1*note-2*) echo '${answer("run")}';; *) echo '${answer("skip")}';; esac`;

/** A repository in which `unit` has passed on an uncommitted edit. It fails while the file `broken` is there. */
async function passed(labels = "When: The program behaves differently", files = {}) {
  const outside = scratch();
  const repo = createRepo({
    [CONFIG]: "carry-over: true\n",
    [UNIT]: `# Unit\nRun: sh check.sh\n${labels}\n`,
    "check.sh": "sh inner.sh\n",
    "inner.sh": `test ! -e ${outside}/broken\n`,
    "src/a.js": "1\n",
    "README.md": "Helo\n",
    ...files,
  });
  repo.write({ "src/a.js": "2\n" });
  const env = { VERIFY_CYCLES_MODEL_COMMAND: MODEL };
  const run = async (args = [], more = { env }) => (await repo.cli(["run", "--json", ...args], more)).json();
  /** What becomes of `unit` after these edits. */
  async function after(edits, ...how) {
    repo.write(edits);
    const { result, carriedFrom } = (await run(...how)).cycles[0];
    return carriedFrom ? "carried" : result;
  }
  expect(await after({})).toBe("passed");
  return { repo, env, run, after, broken: join(outside, "broken") };
}

const TYPO = { "README.md": "Hello\n" };

test("a typo keeps the pass, and run, status and the hook say so", async () => {
  const { repo, env, run, after } = await passed();
  const { tree } = (await repo.cli(["status", "--json"])).json();
  repo.write(TYPO);
  expect((await repo.cli(["status"])).code).toBe(1);

  expect(await run()).toMatchObject({
    verdict: "APPROVED",
    usage: { requests: 2 },
    cycles: [{ selected: true, result: "passed", carriedFrom: { tree } }],
  });
  const { stdout } = await repo.cli(["run"], { env });
  expect(stdout).toMatch(/^Carried over: unit passed .* ago, and nothing since bears on it.\nAPPROVED$/m);
  expect(stdout).not.toMatch(/^(Running|Model:)/m);
  expect((await repo.cli(["status", "--json"])).json()).toMatchObject({
    holds: true,
    reason: "Every selected command passed on this content, or was carried over: unit.",
    carried: ["unit"],
  });
  expect((await stop(repo.dir))?.decision).toBeUndefined();

  expect((await repo.cli(["done", "--", "true"], { env })).stderr).toContain("Running unit");
  expect([await after({}), await after({}, ["--all"]), await after({}, ["unit"])]).toEqual([
    "carried",
    "passed",
    "passed",
  ]);
});

test("small edits are judged as their sum, and the time limit runs from the real pass", async () => {
  const { repo, after } = await passed();
  expect([await after({ "note-1": "1" }), await after({ "note-2": "2" })]).toEqual(["carried", "passed"]);

  const file = join(repo.dir, RECEIPT);
  const read = () => JSON.parse(readFileSync(file, "utf8"));
  const { at } = read().cycles[0];
  expect(await after(TYPO)).toBe("carried");
  expect(read().cycles[0].at).toBe(at);
  writeFileSync(file, readFileSync(file, "utf8").replaceAll(String(at), String(at - read().ttlMs)));
  expect(await after({})).toBe("passed");
});

test("nothing is carried past what bears on the cycle, or past a doubt", async () => {
  const { after } = await passed();
  const down = { env: { VERIFY_CYCLES_MODEL_COMMAND: "false" } };
  expect({
    program: await after({ "src/a.js": "3\n" }),
    script: await after({ "inner.sh": "true\n" }),
    workflow: await after({ ".github/workflows/ci.yml": "on: push\njobs: {}\n" }),
    config: await after({ [CONFIG]: "carry-over: true # On\n" }),
    outage: await after(TYPO, [], down),
  }).toEqual({ program: "passed", script: "passed", workflow: "passed", config: "passed", outage: "passed" });
});

test("a failure ends the pass, and counts again when its content comes back", async () => {
  const { repo, after, broken } = await passed("Paths: src");
  expect(await after(TYPO)).toBe("carried");
  writeFileSync(broken, "");
  expect([await after({}, ["unit"]), await after({ "README.md": "Hi\n" })]).toEqual(["failed", "failed"]);
  rmSync(broken);
  expect([await after(TYPO), await after({ "README.md": "Hi\n" })]).toEqual(["passed", "passed"]);

  repo.write(TYPO);
  repo.git("commit", "-qam", "Work");
  writeFileSync(broken, "");
  expect(await after({}, ["--head", "HEAD", "unit"])).toBe("failed");
  expect(await after({}, ["--base", "HEAD~"])).toBe("failed");
});

test("an agent's own skip ends the pass", async () => {
  const { after } = await passed();
  expect([await after(TYPO, ["--skip", "unit=Only a typo"], {}), await after({ "note-1": "1" })]).toEqual([
    null,
    "passed",
  ]);
});

test.each([
  ["When: always", {}],
  ["Paths: src", { [CONFIG]: "" }],
])("a cycle with %s and %o runs each time", async (labels, files) => {
  const { after } = await passed(labels, files);
  expect([await after({}), await after(TYPO)]).toEqual(["passed", "passed"]);
});
