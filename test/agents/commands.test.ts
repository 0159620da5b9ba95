import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commandFiles } from "../../src/tools/agents/install/instructions.ts";
import { createRepo, project, scratch } from "../support/repo.ts";

const [VERIFY, REVIEW] = ["verify", "review"].map((name) => `.claude/skills/${name}/SKILL.md`);

test("/verify and /review never take the place of the user's own, and keep what the user adds", async () => {
  const own = { ".claude/commands/review.md": "Mine\n", ".cursor/commands/verify.md": "Mine too\n" };
  const repo = createRepo(own);
  const read = (file) => readFileSync(join(repo.dir, file), "utf8");
  const install = () => repo.cli(["hooks", "install", "--instructions"]);
  const { stdout } = await install();
  for (const file of Object.keys(own)) expect(stdout).toContain(`${file} is your own`);
  expect(existsSync(join(repo.dir, REVIEW))).toBe(false);
  expect(read(".cursor/commands/review.md")).toContain("BLOCK:security");

  repo.write({ [VERIFY]: `${read(VERIFY).replace("Propose", "Outdated")}Our own rule.\n` });
  await install();
  expect(read(VERIFY)).toMatch(/^---\nname: verify\n(?![^]*Outdated)[^]*Our own rule.\n$/);
  await repo.cli(["hooks", "uninstall"]);
  expect(read(VERIFY)).toMatch(/---\s+Our own rule.\n$/);
  expect(repo.git("status", "--short", "-uall")).toBe(`?? ${VERIFY}`);
});

test("the plugin has the same prompts", () => {
  const prompts = commandFiles("cursor", "verify-cycles").map(({ text }) => text.replace(/<!--.*-->\n/g, ""));
  for (const [index, file] of ["skills/verify/SKILL.md", "agents/reviewer.md"].entries())
    expect(readFileSync(join(project, "plugin", file), "utf8")).toContain(prompts[index]);
});

test("a draft outside the repository can be tried on a reverted commit, as /verify says", async () => {
  const repo = createRepo();
  const reverted = repo.commit({ "db/schema.sql": "drop" });
  repo.git("revert", "--no-edit", reverted);
  const drafts = createRepo({ "drafts/schema.md": "Run: make migrate\nPaths: db/**\n" });
  const args = ["replay", reverted, "--last", "1", "--cycles", join(drafts.dir, "drafts")];
  const { code, stdout } = await repo.cli(args, { env: { HOME: scratch() } });
  expect([code, stdout]).toEqual([0, expect.stringMatching(/schema.*\b1\b/)]);
});
