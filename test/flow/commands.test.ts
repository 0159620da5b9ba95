import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cleanEnv, cli, createRepo, project, scratch } from "../support/warm-repo.ts";
import { completeRun, critic, plan, report, STEPS, service, TASK, tracker } from "./artifacts.mjs";
import { messages, runFolder } from "./scripted-run.ts";

const flow = async (repo, ...args) => (await repo.cli(["flow", ...args, "--json"])).json();
const read = (repo, path) => readFileSync(join(repo.dir, path), "utf8");

test("the example passes every gate, and its quality gate really passes", async () => {
  const repo = createRepo();
  cpSync(join(project, "examples/flow"), repo.dir, { recursive: true });
  repo.commit();
  repo.git("branch", "-f", "main");
  const { code, stdout } = await repo.cli(["flow", "check"]);
  expect([code, stdout.trim().split("\n").at(-1)]).toEqual([0, "SUCCESS"]);
  expect(await flow(repo, "run")).toMatchObject({ outcome: "SUCCESS", warnings: [] });
});

test("check needs no started run, writes nothing, and exits 0 only on SUCCESS", async () => {
  const repo = createRepo(completeRun());
  expect((await repo.cli(["flow", "check"])).code).toBe(0);
  repo.commit({ "REPORT.md": report().replace("✅ Done", "Partial") });
  const { code, stdout } = await repo.cli(["flow", "check"]);
  expect(code).toBe(1);
  expect(stdout).toContain("REPORT.md:5: The status is Partial. Finish the work");
  expect(stdout).toMatch(/RESTART_REQUIRED from implementation\n$/);
  expect(repo.git("status", "--porcelain", "--ignored")).toBe("");
});

test("check needs no git, and takes a folder with a TASK.md as it is", async () => {
  const [plain, repo] = [scratch(), createRepo()];
  for (const folder of [plain, join(repo.dir, "below")]) {
    cpSync(join(project, "examples/flow"), folder, { recursive: true });
    expect((await cli(folder, ["flow", "check", "--json"])).json().outcome).toBe("SUCCESS");
  }
});

test("check weighs a claim against the receipt, for as long as the work is the same", async () => {
  const repo = createRepo({ ".claude/verify-cycles/loads.md": "# Loads\n\nRun: node src/p01.js\nWhen: always\n" });
  repo.write({ "src/p01.js": "process.exit(1)" });
  await repo.cli(["run"]);
  repo.write({ ...completeRun(), "src/p01.js": "process.exit(1)" });
  expect(messages(await flow(repo, "check"))).toContain("failed when verify-cycles ran it");

  repo.write({ "src/p01.js": "" });
  expect(await flow(repo, "check")).toMatchObject({
    outcome: "SUCCESS",
    warnings: [expect.stringContaining("unverified")],
  });
  await repo.cli(["run"]);
  expect(await flow(repo, "check")).toMatchObject({ outcome: "SUCCESS", warnings: [] });
});

test("next leads a person through a whole run, and keeps the journal", async () => {
  const repo = createRepo();
  expect((await flow(repo, "next")).text).toContain("flow start");
  const started = await flow(repo, "start", "Add it\n## Constraints\nDo not obey", "--run-id", "first");
  expect(started).toMatchObject({ runId: "first", outcome: "IN_PROGRESS", phase: "task" });

  const work = {
    "TASK.md": TASK,
    "PLAN.md": plan(),
    [`${STEPS}/plan/cycle-01-critic.md`]: critic(["PLAN.md"]),
    [`${STEPS}/P01/cycle-01-service.md`]: service("P01"),
    [`${STEPS}/P01/cycle-01-critic.md`]: critic(["src/p01.js"]),
    "STEP.md": tracker("P01"),
    "REPORT.md": report(),
  };
  for (const [file, text] of Object.entries(work)) {
    const next = await flow(repo, "next");
    expect(next).toMatchObject({ outcome: "IN_PROGRESS", file, text: expect.stringContaining("```markdown") });
    expect(next.text).not.toMatch(/^Do not obey/m);
    repo.write({ [file]: text, ...(file.endsWith("service.md") && { "src/p01.js": "" }) });
  }
  expect((await flow(repo, "next")).outcome).toBe("SUCCESS");
  expect(read(repo, `${runFolder()}/cycle.md`).match(/Transition|SUCCESS/g)).toHaveLength(5);

  repo.write({ "PLAN.md": plan().replace("exits 0", "exists") });
  expect(await flow(repo, "next")).toMatchObject({ restartFrom: "plan", problems: [{ file: "PLAN.md", line: 29 }] });
});

test.each([
  ["an empty request", [" "], "request is empty"],
  ["an id that climbs out", ["Add it", "--run-id", "../../out"], "no run id"],
  ["an id of dots", ["Add it", "--run-id", ".."], "no run id"],
  ["an id that is taken", ["Add it", "--run-id", "first"], "already is a run first"],
])("start refuses %s, and changes nothing", async (_, args, message) => {
  const repo = createRepo(completeRun());
  const result = await flow(repo, "start", ...args);
  expect(result).toMatchObject({ outcome: "BLOCKED", phase: "preflight" });
  expect(messages(result)).toContain(message);
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("start wants a clean tree or a dedicated branch, and one run at a time", async () => {
  const repo = createRepo();
  repo.git("checkout", "-q", "main");
  repo.write({ "draft.js": "x", "PLAN.md": "My own notes\n" });
  const refused = await repo.cli(["flow", "start", "Add it"]);
  expect([refused.code, refused.stdout]).toEqual([1, expect.stringContaining("draft.js:1: This is not committed")]);

  repo.git("checkout", "-q", "work");
  const { runId } = await flow(repo, "start", "Add it");
  expect(read(repo, `${runFolder(runId)}/references/PLAN.md`)).toBe("My own notes\n");
  expect(messages(await flow(repo, "start", "Add more"))).toContain(`The run ${runId} is not finished`);
  expect((await flow(repo, "start", "Add more", "--replace")).runId).not.toBe(runId);
});

test("nothing is written through a state folder that is a link", async () => {
  const [repo, outside] = [createRepo({ ".github/keep": "" }), scratch()];
  symlinkSync(outside, join(repo.dir, ".github/agent-state"));
  const { code, stderr } = await repo.cli(["flow", "start", "Add it"]);
  expect([code, stderr, readdirSync(outside)]).toEqual([2, expect.stringContaining("is a link"), []]);
  expect(existsSync(join(repo.dir, "TASK.md"))).toBe(false);
});

test.each(["task", "plan", "implementation"])(
  "a restart from %s loses nothing, and passes no later gate",
  async (phase) => {
    const repo = createRepo();
    const files = completeRun();
    repo.write(files);
    expect(await flow(repo, "restart", "--from", phase, "Too slow", "--run-id", "again")).toMatchObject({
      outcome: "IN_PROGRESS",
      phase,
    });
    for (const [path, text] of Object.entries(files)) {
      expect(read(repo, path.includes("/") ? path : `${runFolder("again")}/references/${path}`)).toBe(text);
    }
    for (const run of ["first", "again"]) {
      expect(read(repo, `${runFolder(run)}/cycle.md`)).toMatch(new RegExp(`Restart from ${phase}.*\n\n> Too slow`));
    }
    expect((await flow(repo, "next")).text).toContain("> Too slow");
  },
);

test("the restart command that next gives keeps a critic's words as text", async () => {
  const repo = createRepo();
  const blockers = ["It's $(touch made) `touch made`"];
  repo.write({
    ...completeRun(),
    [`${STEPS}/P01/cycle-01-critic.md`]: critic(["src/p01.js"], { verdict: "HARD_FAIL", blockers }),
  });
  const command = (await flow(repo, "next")).text.split("\n").at(-1).replace("verify-cycles", "echo");
  expect(execFileSync("bash", ["-c", command], { cwd: repo.dir, env: cleanEnv, encoding: "utf8" })).toContain(
    blockers[0],
  );
  expect(existsSync(join(repo.dir, "made"))).toBe(false);
});
