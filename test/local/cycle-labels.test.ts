// What a cycle's commands are told, and what `Local:`, `Required:` and `Retries:` do on a developer's machine.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { scratch } from "../support/repo.ts";
import { createRepo } from "../support/warm-repo.ts";
import { cycle } from "../world/shop.ts";

function edited(...lines) {
  const repo = createRepo({ "a.txt": "1\n", "old.txt": "old\n", ...cycle("one", "One", ...lines, "When: always") });
  repo.write({ "a.txt": "2\n" });
  return repo;
}

const DIFF = "Run: git diff $VERIFY_BASE $VERIFY_HEAD -- a.txt new.txt";
const json = async (repo, ...args) => JSON.parse((await repo.cli([...args, "--json"])).stdout);

test("commands can diff uncommitted work, list odd names, and append to the step summary", async () => {
  const repo = edited(DIFF, 'Run: sed "s/.*/<&>/" "$VERIFY_CHANGED_FILES"', 'Run: echo hi >> "$GITHUB_STEP_SUMMARY"');
  repo.git("mv", "old.txt", "café menu.txt");
  repo.write({ "new.txt": "fresh\n", "two\nlines": "", '"quoted"': "" });
  const status = repo.git("status", "--porcelain");
  const { stdout, code } = await repo.cli(["run"]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^-1\n\+2$[^]*^\+fresh$/m);
  const listed = ['"\\"quoted\\""', "a.txt", "café menu.txt", "new.txt", "old.txt", '"two\\nlines"'];
  expect(stdout.match(/(?<=^<).*(?=>$)/gm)).toEqual(listed);
  expect(repo.git("status", "--porcelain")).toBe(status);
});

test("a command that stages the work leaves a repository that is whole", async () => {
  const repo = edited("Run: git add -A");
  await repo.cli(["run"]);
  expect(repo.git("show", ":a.txt")).toBe("2");
});

test("uncommitted work can be diffed where .git is read-only", async () => {
  const repo = edited(DIFF);
  execFileSync("chmod", ["-R", "a-w", join(repo.dir, ".git")]);
  onTestFinished(() => void execFileSync("chmod", ["-R", "u+w", join(repo.dir, ".git")]));
  expect((await repo.cli(["run"])).stdout).toMatch(/^-1\n\+2$/m);
});

test("with --head, the change ends at that commit", async () => {
  const repo = edited(DIFF);
  repo.git("commit", "-qam", "two");
  repo.write({ "a.txt": "3\n" });
  expect((await repo.cli(["run", "--head", "HEAD"])).stdout).toMatch(/^-1\n\+2$/m);
});

test("only the failing command is run again, and a pass after that is flaky", async () => {
  const log = join(scratch(), "log");
  const repo = edited(
    `Run: echo a >> ${log}`,
    `Run: echo b >> ${log}; xargs < ${log} | grep -E '( b){3}$'`,
    "Retries: 2",
  );
  const { stdout, code } = await repo.cli(["run"]);
  expect(stdout).toMatch(
    /Retry 2 of 2:\na b b b\nPassed one in .*, but is flaky: it took 2 retries\n\nFlaky: one\nAPPROVED/,
  );
  expect(code).toBe(0);
  expect((await json(repo, "run")).cycles).toMatchObject([{ result: "passed", flaky: true }]);
});

test("retries end at their number or at the timeout, and each starts without the last one's background jobs", async () => {
  const pid = join(scratch(), "pid");
  const isAlive = `grep -qs '^State:.[RS]' /proc/$(cat ${pid})/status`;
  const repo = edited(`Run: ${isAlive} && exit 0; sleep 60 & echo $! > ${pid}; exit 3`, "Retries: 1");
  const failed = await repo.cli(["run"]);
  expect(failed.stdout.match(/Retry \d|BLOCK.*/g)).toEqual(["Retry 1", "BLOCK:one:exit code 3"]);

  const slow = await edited("Run: sleep 60", "Timeout: 1s", "Retries: 5").cli(["run"]);
  expect(slow.stdout.match(/Retry \d|BLOCK:one:timed out/g)).toEqual(["BLOCK:one:timed out"]);
});

test("Local: stands in for Check:, and holds the receipt until it passes", async () => {
  const repo = edited("Check: e2e", "Local: grep -q 3 a.txt");
  expect(await json(repo, "status")).toMatchObject({ holds: false, needed: ["one"] });
  expect((await json(repo, "run")).verdict).toBe("BLOCK:one:exit code 1");
  repo.write({ "a.txt": "3\n" });
  expect(await json(repo, "run")).toMatchObject({ verdict: "APPROVED", cycles: [{ result: "passed" }] });
  expect(await json(repo, "status")).toMatchObject({ holds: true, leftToCi: [] });
});

test("new writes Local:, Retries: and Required:, and lint hints at a missing script that Local: starts", async () => {
  const repo = createRepo({ "a.txt": "1" });
  await repo.cli("new e2e --check e2e --local ./e2e.sh --retries 2 --required no --when always".split(" "));
  const { cycles, hints } = await json(repo, "lint");
  expect(cycles).toMatchObject([{ checks: ["e2e"], local: ["./e2e.sh"], retries: 2, required: false }]);
  expect(hints).toMatchObject([{ message: expect.stringContaining("e2e.sh does not exist") }]);
});

test("a cycle with Required: no runs and is shown, and blocks no verdict, receipt or hook", async () => {
  const repo = edited("Run: exit 4", "Required: no", "", "- [ ] Look");
  expect((await json(repo, "status")).holds).toBe(true);
  const { stdout, code } = await repo.cli(["run"]);
  expect(stdout).toContain("Failed, but not required: one (exit code 4)\nAPPROVED");
  expect(code).toBe(0);
  expect(await json(repo, "status")).toMatchObject({
    holds: true,
    reason: "Every required command passed on this content. Failed, but not required: one.",
  });
  const input = JSON.stringify({ hook_event_name: "Stop", session_id: "s", cwd: repo.dir });
  expect((await repo.cli(["hook", "stop"], { input })).stdout).not.toContain("block");
});

test("list shows Report:, Show:, Preview: and Fails-before:", async () => {
  const labels = ["Report: out/*.xml", "Show: shots, a b/*.png", "Preview: Vercel – shop", "Fails-before: test/**"];
  const repo = edited("Run: true", ...labels);
  expect((await repo.cli(["list"])).stdout).toContain(labels.map((label) => `  ${label}`).join("\n"));
  expect(await json(repo, "list")).toMatchObject({
    cycles: [
      { report: ["out/*.xml"], show: ["shots", "a b/*.png"], preview: "Vercel – shop", failsBefore: ["test/**"] },
    ],
    warnings: [],
  });
});

test("Report, Show and Preview stay prose where they are everyday words", async () => {
  const prose = ["Report: any failure to the team", "Show: the cart, with two items", "Preview: https://example.com"];
  const more = [
    "Preview: open it and look.",
    "Review: by the design team",
    "## Report",
    "Say what you saw.",
    "## Preview",
  ];
  expect(
    await json(edited("Run: true", ...[...prose, ...more].flatMap((line) => ["", line]), ""), "list"),
  ).toMatchObject({
    cycles: [{ report: [], show: [], preview: null }],
    warnings: [],
  });
});
