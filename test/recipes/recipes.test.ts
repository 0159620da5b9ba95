import { spawnSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { builtCommand, cleanEnv, createRepo, project, scratch } from "../support/repo.ts";

const SHELL_TEST = { "tests/run.sh": "grep good app.txt && echo 1 passed\n" };
const JS_TEST = 'test("app", () => expect(readFileSync("app.txt", "utf8")).toContain("good"));\n';

// Jest is no dependency of ours, so its row installs it.
const RECIPES = [
  { file: "shell/test.sh", entry: "./test.sh", tests: SHELL_TEST },
  { file: "make/Makefile", entry: "make test", tests: SHELL_TEST, needs: "make" },
  {
    file: "vitest/package.json",
    entry: "npm test",
    tests: { "app.test.mjs": `import { readFileSync } from "fs";\nimport { expect, test } from "vitest";\n${JS_TEST}` },
    setUp: `mkdir node_modules && ln -s "${project}/node_modules/vitest" node_modules/vitest`,
  },
  {
    file: "jest/package.json",
    entry: "npm test",
    tests: { "app.test.js": `const { readFileSync } = require("fs");\n${JS_TEST}` },
    setUp: "npm install --no-save --no-package-lock --ignore-scripts --no-audit --no-fund jest@30",
  },
  {
    file: "pytest/conftest.py",
    entry: "pytest",
    tests: { "test_app.py": 'def test_app():\n    assert "good" in open("app.txt").read()\n' },
    needs: "pytest",
  },
];

test.each(RECIPES)("$file leaves the receipt, though the cycle calls $entry too", async (recipe) => {
  const { file, entry, tests, needs, setUp } = recipe;
  if (needs && spawnSync(needs, ["--version"]).status !== 0) throw new Error(`Install ${needs} and put it on PATH.`);
  const text = readFileSync(join(project, "examples/recipes", file), "utf8");
  const repo = createRepo({
    [file.split("/")[1]]: text,
    ...tests,
    ".claude/verify-cycles/unit.md": `# Tests pass\n\nRun: ${entry}\nWhen: always\nTimeout: 2 min\n`,
    ".gitignore": "node_modules\n__pycache__\n",
    "app.txt": "good\n",
  });
  if (setUp) expect(spawnSync("sh", ["-c", setUp], { cwd: repo.dir }).status).toBe(0);
  const bin = scratch();
  symlinkSync(builtCommand, join(bin, "verify-cycles"));
  // Version managers keep their programs in the home folder.
  const env = { ...cleanEnv, HOME: homedir(), NO_COLOR: "1", PATH: [bin, cleanEnv.PATH].join(delimiter) };
  const start = () => spawnSync("sh", ["-c", `${entry} 2>&1`], { cwd: repo.dir, env, encoding: "utf8" });

  repo.write({ "app.txt": "bad\n" });
  const failed = start();
  expect(failed.stdout).toContain("BLOCK:unit:exit code");
  expect(failed.status).not.toBe(0);
  expect((await repo.cli(["status"])).code).toBe(1);

  repo.write({ "app.txt": "good, edited\n" });
  expect(start()).toMatchObject({ status: 0, stdout: expect.stringMatching(/1 passed.*APPROVED/s) });
  expect((await repo.cli(["status"])).code).toBe(0);
});
