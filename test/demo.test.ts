import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { cleanEnv, project } from "./support/repo.ts";

test("the demo needs no key, and goes through a failure, a fix, a checklist, a rejection and an approval", async () => {
  const { stdout, stderr } = await promisify(execFile)(process.execPath, ["scripts/demo.mjs"], {
    cwd: project,
    env: cleanEnv,
  });

  const checks = stdout
    .matchAll(/verify-cycles: (\w+).*?Labels: ([^\n]*)/gs)
    .map(([, state, labels]) => `${state} ${labels}`);
  expect([...checks]).toEqual([
    "failure verify:doing",
    "pending verify:check",
    "failure verify:todo",
    "pending verify:check",
    "success verify:done",
  ]);
  expect(stdout).toContain("the homepage has a heading in site/index.html:1: site/index.html has no heading");
  expect(stdout).toMatch(/See 1 file from \w{7}/);
  expect(stdout).toContain("browser: skipped");
  expect(stdout).toContain("☐ Text is readable in both themes");
  expect(stdout).toContain("Rejected by reviewer: Yellow on white is unreadable");
  expect(stdout).not.toMatch(/<\/?\w+>|<!--|\*\*|\\\W/);
  expect(stderr).toBe("");
});
