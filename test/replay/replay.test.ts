import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { useModel } from "../select/support.ts";
import { cli, createRepo, scratch } from "../support/warm-repo.ts";

const CYCLES = {
  ".claude/verify-cycles/api.md": "# API\n\nRun: touch ran\nWhen: Responses change\nPaths: api/\n",
  ".claude/verify-cycles/eager.md": "# Eager\n\nWhen: Anything at all\n",
  ".claude/verify-cycles/idle.md": "# Idle\n\nPaths: moved-away/\n",
  ".claude/verify-cycles/lint.md": "# Lint\n\nRun: touch ran\nWhen: always\n",
};

/** The cycles are not committed: a team tries them on history from before it had any. */
function createHistory() {
  const repo = createRepo();
  const comment = repo.commit({ "api/a.js": "// a comment\n" }, "Explain the API");
  const elsewhere = repo.commit({ "lib/shape.js": "respond(1)\n" }, "Reshape a response");
  repo.git("checkout", "-q", "-b", "topic");
  repo.commit({ "api/b.js": "respond(2)\n" });
  repo.commit({ "api/c.js": "respond(3)\n" });
  repo.git("checkout", "-q", "work");
  repo.git("merge", "-q", "--no-ff", "-m", "Merge topic \u001b[31m", "topic");
  repo.write(CYCLES);
  return { repo, comment, elsewhere };
}

const judge = (id, prompt) => (id === "eager" || prompt.includes("+respond(") ? "run" : "skip");

test("replay counts runs, flags cycles, finds disagreements, and asks nothing twice", async () => {
  const model = await useModel(judge);
  const { repo, comment, elsewhere } = createHistory();
  const replay = (...flags) => repo.cli(["replay", ...flags], { env: model.env });

  expect((await replay("--dry-run")).stdout).toBe("Replaying 3 commits takes 3 requests to the model.\n");
  expect(model.requests).toEqual([]);

  const first = await replay("--json");
  expect(first.stderr).toMatch(/^Replaying 3 commits takes 3 requests.*\[3\/3\]/s);
  expect(first.json().cycles).toMatchObject([
    {
      id: "api",
      selected: 3,
      by: { paths: 2, model: 1 },
      disagreements: [
        { commit: elsewhere, paths: "skip", model: "run" },
        { commit: comment, paths: "run", model: "skip" },
      ],
    },
    { id: "eager", selected: 3, fires: "always", disagreements: [] },
    { id: "idle", selected: 0, fires: "never" },
    { id: "lint", selected: 3, by: { always: 3 }, fires: null },
  ]);

  const { stdout, stderr, code } = await replay();
  expect(code).toBe(0);
  expect(stdout).toMatch(/takes 0 requests.*api: would have run on 3 of 3 commits.*too narrow.*too wide.*never fires/s);
  expect(stdout + stderr).not.toContain("\u001b");
  expect(model.requests).toHaveLength(3);
  expect(existsSync(join(repo.dir, "ran"))).toBe(false);
});

test("with no model it counts fallbacks and says so, and takes a range", async () => {
  const { repo, comment } = createHistory();
  const { planned, cycles, warnings } = (await repo.cli(["replay", `${comment}..HEAD`, "--json"])).json();
  expect(planned).toEqual({ commits: 2, requests: 0 });
  expect(cycles[0]).toMatchObject({ by: { paths: 1, fallback: 1 }, disagreements: [] });
  expect(warnings).toEqual([expect.stringContaining("No model is set up")]);
});

test("bad input is exit 2 with a remedy", async () => {
  const { repo } = createHistory();
  const shallow = scratch();
  repo.git("clone", "-q", "--depth=1", `file://${repo.dir}`, shallow);
  for (const [dir, args, remedy] of [
    [repo.dir, ["no-such-branch"], "Name a branch"],
    [repo.dir, ["main"], "no commit to replay"],
    [repo.dir, ["--last", "many"], "from 1 to 1000"],
    [repo.dir, ["--cycles", "lib"], "no cycles to replay"],
    [shallow, [], "git fetch --unshallow"],
  ]) {
    expect(await cli(dir, ["replay"].concat(args))).toMatchObject({ code: 2, stderr: expect.stringContaining(remedy) });
  }
});

test("replay says how many jobs selection would have saved", async () => {
  const repo = createRepo();
  repo.commit({ "README.md": "Words\n" });
  repo.commit({ "web/a.js": "1\n" });
  repo.write({
    ".claude/verify-cycles/build.md": "# Build\n\nCheck: build\nPaths: lib/\n",
    ".claude/verify-cycles/e2e.md": "# E2E\n\nCheck: e2e\nPaths: web/\n",
    ".claude/verify-cycles/test.md": "# Test\n\nCheck: test\nCheck: quality\nPaths: lib/\n",
    ".claude/verify-cycles/types.md": "# Types\n\nRun: tsc\nPaths: lib/\n",
    ".github/workflows/quality.yml": "on: workflow_call\njobs: { lint: {}, spell: {} }\n",
    ".github/workflows/ci.yml": `on: pull_request
jobs:
  unnamed: {}
  build: {}
  e2e: { needs: build }
  quality: { uses: ./.github/workflows/quality.yml }
  test:
    strategy:
      matrix:
        os: [linux, windows]
        node: [22, 24]
        exclude: [{ os: windows, node: 22 }]
        include: [{ os: linux, coverage: true }, { os: macos, node: 24 }]
`,
  });
  // Of ten jobs, the first commit needs `unnamed`, and the second also `e2e` and the `build` that it needs.
  expect((await repo.cli(["replay", "--json"])).json().jobs).toEqual({ all: 20, saved: 16 });
  expect((await repo.cli(["replay"])).stdout).toContain("Selection would have saved 16 of 20 jobs");
});
