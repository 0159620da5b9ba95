import { existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { listProcesses } from "../../src/run/process-list.ts";
import { scratch } from "../support/repo.ts";
import { completeRun } from "./artifacts.mjs";
import { runFolder, scriptedRun } from "./scripted-run.ts";

const WAIT = { timeout: 120_000, interval: 25 };
const isRunning = (pid) => listProcesses("").some((live) => live.pid === pid);

/** Starts `flow run`, and returns once the agent has written its artifact and hangs. */
async function runUntil(repo, key) {
  const running = repo.spawn(["flow", "run"]);
  const { pid } = await vi.waitUntil(() => repo.calls().find((call) => call.key === key), WAIT);
  onTestFinished(() => {
    if (isRunning(pid)) process.kill(pid, "SIGKILL");
  });
  return { running, pid };
}

const TURNS = ["TASK.md", "PLAN.md", "plan critic", "implementer", "critic", "reporter"];

test("resumes after a kill in each phase, ends the agent that outlived it, and repeats only that turn", async () => {
  const script = Object.fromEntries(TURNS.map((key) => [key, [{ hang: true }, {}]]));
  const repo = await scriptedRun(script, { planned: false });
  const orphans = [];
  for (const key of TURNS) {
    const { running, pid } = await runUntil(repo, key);
    running.child.kill("SIGKILL");
    await running;
    expect([...orphans, pid].filter(isRunning)).toEqual([pid]);
    orphans.push(pid);
  }

  expect((await repo.run()).outcome).toBe("SUCCESS");
  expect(orphans.filter(isRunning)).toEqual([]);
  expect(repo.calls().map((call) => call.key)).toEqual(TURNS.flatMap((turn) => [turn, turn]));
  expect(readdirSync(join(repo.dir, runFolder(), "references"))).toEqual(
    TURNS.map(() => expect.stringMatching(/^unfinished-/)),
  );
});

test("resumes after a kill during the required checks", async () => {
  const began = join(scratch(), "began");
  const repo = await scriptedRun(
    {},
    { flow: { "quality-gates": [`test -e ${began} || (touch ${began}; sleep 100)`] } },
  );
  const running = repo.spawn(["flow", "run"]);
  await vi.waitUntil(() => existsSync(began), WAIT);
  running.child.kill("SIGKILL");
  await running;
  expect((await repo.run()).outcome).toBe("SUCCESS");
  expect(repo.names()).toEqual(["implementer P01 1", "critic P01 1", "reporter"]);
});

test("a second run is refused; Ctrl-C ends the agent, and the run resumes", async () => {
  const repo = await scriptedRun({ critic: [{ hang: true }, {}] });
  const { running, pid } = await runUntil(repo, "critic");
  for (const args of [["run"], ["start", "Other", "--replace"], ["restart", "--from", "plan", "Why not"]]) {
    const second = await repo.cli(["flow", ...args]);
    expect([second.code, second.stderr]).toEqual([2, expect.stringContaining("already running the flow")]);
  }
  expect(isRunning(pid)).toBe(true);

  running.child.kill("SIGINT");
  expect([(await running).code, isRunning(pid)]).toEqual([130, false]);
  expect((await repo.run()).outcome).toBe("SUCCESS");
});

test("a lock whose process id now belongs to another process is taken over", async () => {
  const repo = await scriptedRun({}, { flow: { agents: { implementer: undefined } } });
  const holder = { version: 1, pid: process.pid, since: "long ago", mark: "a-run-that-is-gone" };
  writeFileSync(join(repo.dir, ".verify-cycles/flow/locks/1"), JSON.stringify(holder));
  expect(await repo.run()).toMatchObject({ outcome: "BLOCKED", phase: "implementation" });
});

test("goes on from the artifacts alone, as in a fresh clone", async () => {
  const repo = await scriptedRun({ reporter: [{ exit: 1 }, {}] });
  expect((await repo.run()).outcome).toBe("BLOCKED");
  rmSync(join(repo.dir, ".verify-cycles"), { recursive: true });
  expect((await repo.run()).outcome).toBe("SUCCESS");
  expect(repo.names()).toEqual(["implementer P01 1", "critic P01 1", "reporter", "reporter"]);
});

test("steps that were taken by hand must cover what git says changed", async () => {
  const repo = await scriptedRun();
  repo.write({ ...completeRun(), "src/unlisted.js": "x" });
  expect(await repo.run()).toMatchObject({ restartFrom: "implementation", problems: [{ file: "src/unlisted.js" }] });
});

test("state of a newer version is refused with the remedy", async () => {
  const repo = await scriptedRun();
  repo.write({ ".verify-cycles/flow/runs/first.json": '{"version":2}' });
  const { code, stderr } = await repo.spawn(["flow", "run"]);
  expect([code, stderr]).toEqual([2, expect.stringContaining("Upgrade, or delete it")]);
});
