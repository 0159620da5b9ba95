import { expect, test } from "vitest";
import { CONFIG, cycle, shell, start, stop } from "../agents/payloads.ts";
import { createRepo } from "../support/warm-repo.ts";
import { completeRun, TASK } from "./artifacts.mjs";

async function startedRun(enforce, files = {}) {
  const repo = createRepo({ [CONFIG]: `flow: { enforce: ${enforce} }`, ...files });
  expect(await shell(repo.dir, "gh pr create", { VERIFY_CYCLES_FLOW: "1" })).toBeUndefined();
  await repo.cli(["flow", "start", "Add it", "--run-id", "first"]);
  return repo;
}

test("hooks-respect-a-flow", async () => {
  const repo = await startedRun(true, cycle("unit", "true"));
  await repo.cli(["run"]);
  const open = /not passed its task gate.* flow next$/m;
  expect(await shell(repo.dir, "gh pr create --fill")).toMatch(open);
  expect(await shell(repo.dir, "gh pr create --fill", { VERIFY_CYCLES_FLOW: "1" })).toMatch(open);
  expect(await shell(repo.dir, "git status")).toBeUndefined();
  expect(await stop(repo.dir)).toMatchObject({ decision: "block", reason: expect.stringMatching(open) });
  const done = () => repo.cli(["done", "--", "echo", "opened"]);
  expect(await done()).toMatchObject({ code: 1, stdout: "", stderr: expect.stringMatching(open) });

  repo.write(completeRun());
  expect(await shell(repo.dir, "gh pr create --fill")).toContain("verification gate");
  await repo.cli(["flow", "next"]);
  expect(await done()).toMatchObject({ code: 0, stdout: "opened\n" });
  expect(await shell(repo.dir, "gh pr create --fill")).toBeUndefined();
  expect(await stop(repo.dir)).toEqual({});
});

test("an agent may stop at a blocked flow, but not call it done", async () => {
  const repo = await startedRun(true);
  repo.write({ "TASK.md": TASK.replace("by hand today", "by TBD") });
  expect(await stop(repo.dir)).toEqual({});
  expect(await shell(repo.dir, "gh pr create")).toContain("BLOCKED");
});

test("a finished run on the base branch is not open", async () => {
  const repo = createRepo({ [CONFIG]: "flow: { enforce: true }", ...completeRun() });
  repo.write({ "other.js": "" });
  expect(await stop(repo.dir)).toEqual({});
});

test.each(["main", "trunk"])("a run that the agent commits to %s is open until its checks have run", async (name) => {
  const repo = createRepo({ [CONFIG]: "flow: { enforce: true }" });
  repo.git("checkout", "-q", "main");
  repo.git("branch", "-M", name);
  await start(repo.dir);
  await repo.cli(["flow", "start", "Add it", "--run-id", "first"]);
  repo.commit(completeRun());
  expect((await stop(repo.dir)).reason).toMatch(/verification gate.* flow next$/m);
  await repo.cli(["flow", "next"]);
  expect(await stop(repo.dir)).toEqual({});
});

test("without enforce, an open flow holds nobody", async () => {
  const { dir } = await startedRun(false);
  expect([await stop(dir), await shell(dir, "gh pr create")]).toEqual([{}, undefined]);
});
