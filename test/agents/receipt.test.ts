import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { createRepo, scratch } from "../support/warm-repo.ts";
import { CONFIG, cycle, editedRepo } from "./payloads.ts";

test("status exits 1 with what to run, then 0, and the receipt stays out of git", async () => {
  const repo = editedRepo();
  expect(await repo.cli(["status"])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/no receipt.*\n.* run\n$/),
  });
  await repo.cli(["run"]);
  expect(await repo.cli(["status"])).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Verified/) });
  expect(repo.git("status", "--short")).toBe("M app.txt");
});

test("status warns of a malformed cycle, also when the receipt holds", async () => {
  const repo = editedRepo({ ".claude/verify-cycles/notes.md": "Run: false\n" });
  await repo.cli(["run"]);
  expect(await repo.cli(["status"])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Warning: .*notes\.md/m),
  });
});

test("a narrower run cannot stand in for the whole", async () => {
  const repo = editedRepo({
    ...cycle("unit", "false", "Paths: app.txt"),
    "other/unit.md": "Run: true\nWhen: always\n",
  });
  repo.commit();
  for (const flags of [
    ["--base", "HEAD"],
    ["--cycles", "other"],
    ["--head", "main"],
  ]) {
    expect((await repo.cli(["run", ...flags])).code).toBe(0);
    expect(await repo.status()).toMatchObject({ holds: false, needed: ["unit"] });
  }
  expect((await repo.cli(["done", "--base", "HEAD", "--", "true"])).code).toBe(1);
});

test("runs of some cycles add up, and a later failure on the same content overrides a pass", async () => {
  const repo = editedRepo(cycle("flaky", 'test -z "$BREAK"'));
  await repo.cli(["run", "unit"]);
  expect(await repo.status()).toMatchObject({ holds: false, needed: ["flaky"] });
  await repo.cli(["run", "flaky"]);
  expect((await repo.status()).holds).toBe(true);
  await repo.cli(["run", "flaky"], { env: { BREAK: "1" } });
  expect(await repo.status()).toMatchObject({ holds: false, reason: "Failed on this content: flaky." });
});

describe("failure-voids-the-receipt", () => {
  test.each([
    // The receipt's draft cannot be written where a folder has its name, as on a full disk.
    ["the receipt cannot be written", "mkdir .verify-cycles/receipt.json.$PPID.tmp; false", []],
    ["the run is killed before it writes", "kill -9 $PPID", []],
    ["the run names a commit with the same content", "false", ["--head", "HEAD"]],
  ])("when %s", async (_, failure, flags) => {
    const repo = editedRepo(cycle("unit", 'eval "$THEN"'));
    repo.commit();
    expect((await repo.cli(["run"])).code).toBe(0);
    await repo.spawn(["run", ...flags], { env: { THEN: failure } });
    expect(await repo.status()).toMatchObject({ holds: false, needed: ["unit"] });
  });

  test("a run that would skip the cycle runs it again", async () => {
    const repo = editedRepo({ ".claude/verify-cycles/unit.md": "Run: false\nPaths: elsewhere\n" });
    repo.commit();
    await repo.cli(["run", "unit"]);
    expect((await repo.cli(["run"])).stdout).toContain("Selected unit: It failed on this content.");
    expect(await repo.status()).toMatchObject({ holds: false, needed: ["unit"] });
  });

  test("failed work that is committed to the base itself is still unverified", async () => {
    const repo = editedRepo(cycle("unit", "false"));
    await repo.cli(["run"]);
    repo.commit();
    repo.git("update-ref", "refs/heads/main", "HEAD");
    expect(await repo.status()).toMatchObject({ holds: false, reason: "Failed on this content: unit." });
  });

  test("a run that skipped the cycle while it waited its turn leaves the failure standing", async () => {
    const repo = editedRepo(cycle("slow", 'eval "$THEN"', "Paths: elsewhere"));
    const go = join(scratch(), "go");
    const THEN = `echo started; until [ -e ${go} ]; do sleep 0.05; done; false`;
    const earlier = repo.spawn(["run", "slow"], { env: { THEN } });
    await vi.waitFor(() => expect(earlier.output.stdout).toMatch(/^\W*started/m), 60_000);
    const later = repo.spawn(["run"]);
    await vi.waitFor(() => expect(later.output.stdout).toContain("Waiting for another run"), 60_000);
    writeFileSync(go, "");

    await Promise.all([earlier, later]);
    expect(await repo.status()).toMatchObject({ holds: false, reason: "Failed on this content: slow." });
  });

  test("runs in one tree take turns, so the later failure stands", async () => {
    const repo = editedRepo(cycle("unit", 'eval "$THEN"'));
    const go = join(scratch(), "go");
    const earlier = repo.spawn(["run"], { env: { THEN: `echo started; until [ -e ${go} ]; do sleep 0.05; done` } });
    await vi.waitFor(() => expect(earlier.output.stdout).toContain("started"), 60_000);
    const later = repo.spawn(["run"], { env: { THEN: "false" } });
    await vi.waitFor(() => expect(later.output.stdout).toContain("Waiting for another run"), 60_000);
    writeFileSync(go, "");

    expect([(await earlier).code, (await later).code]).toEqual([0, 1]);
    expect(await repo.status()).toMatchObject({ holds: false, reason: "Failed on this content: unit." });
  });
});

test("a cycle that the model skipped in a run is not needed, and status asks no model", async () => {
  const repo = editedRepo(cycle("slow", "false", "When: The database changes"));
  const asked = join(scratch(), "asked");
  const answer = JSON.stringify({ cycles: [{ id: "slow", file: "", reason: "No database.", decision: "skip" }] });
  const env = { VERIFY_CYCLES_MODEL_COMMAND: `cat > ${asked}; echo '${answer}'` };
  expect((await repo.cli(["status", "--json"], { env })).json().needed).toEqual(["slow", "unit"]);
  expect(existsSync(asked)).toBe(false);
  await repo.cli(["run"], { env });
  expect((await repo.status()).holds).toBe(true);
});

test("leave-to-ci holds nobody, even after a failure, and is shown", async () => {
  const repo = editedRepo({ ...cycle("slow", "false"), [CONFIG]: "agents: { leave-to-ci: [slow] }\n" });
  for (const ids of [[], ["slow"]]) {
    await repo.cli(["run", ...ids]);
    expect(await repo.cli(["status"])).toMatchObject({ code: 0, stdout: expect.stringContaining("Left to CI: slow") });
  }
});

test("a damaged receipt is no receipt", async () => {
  const repo = editedRepo();
  await repo.cli(["run"]);
  const file = ".verify-cycles/receipt.json";
  const good = JSON.parse(readFileSync(join(repo.dir, file), "utf8"));
  const damaged = [null, { ...good, version: 2 }, { ...good, cycles: [null] }].map((value) => JSON.stringify(value));
  for (const text of ['{"version":', ...damaged]) {
    repo.write({ [file]: text });
    expect(await repo.status()).toMatchObject({ holds: false, reason: expect.stringContaining("no receipt") });
  }
});

test("a repository without cycles holds, and gets no state folder", async () => {
  const repo = createRepo();
  repo.write({ "a.txt": "" });
  expect((await repo.cli(["status"])).code).toBe(0);
  expect(existsSync(join(repo.dir, ".verify-cycles"))).toBe(false);
});

test("where there is no default base, a run with --base makes the receipt hold", async () => {
  const repo = editedRepo(cycle("docs", "false", "Paths: docs/**"));
  repo.git("branch", "-m", "main", "trunk");
  repo.commit();
  expect(await repo.cli(["status"])).toMatchObject({ code: 2, stderr: expect.stringContaining("--base") });
  expect((await repo.cli(["status", "--base", "trunk"])).stdout).toMatch(/ run --base trunk\n$/);
  await repo.cli(["run", "--base", "trunk"]);
  expect((await repo.status()).holds).toBe(true);
});

test("done runs the command only on a pass, with its own arguments, input and exit code", async () => {
  const repo = editedRepo();
  const command = ["done", "--", "sh", "-c", 'cat; echo "$0"; exit 7', "--json $HOME"];
  expect(await repo.cli(command, { input: "in\n" })).toMatchObject({ code: 7, stdout: "in\n--json $HOME\n" });
  expect(await repo.cli(["done", "--", "no-such-program"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("could not be started"),
  });
  repo.write({ "app.txt": "bad\n" });
  expect(await repo.cli(command)).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("BLOCK:unit") });
});

test("done --json prints one object, and the command's output on stderr", async () => {
  const repo = editedRepo();
  const command = ["done", "--json", "--", "sh", "-c", "echo finished; exit 7"];
  const passed = await repo.cli(command);
  expect(passed).toMatchObject({ code: 7, stderr: expect.stringContaining("finished") });
  expect(passed.json()).toMatchObject({ verdict: "APPROVED", refusal: null, exitCode: 7 });
  repo.write({ "app.txt": "bad\n" });
  expect((await repo.cli(command)).json()).toMatchObject({ refusal: "Fix what failed.", exitCode: null });
});
