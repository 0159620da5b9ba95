import { appendFileSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createRepo } from "../support/warm-repo.ts";

const CYCLE = "# A\nWhen: always\nRun: true\n";

/** Does as the output says. */
function addLines(repo, output) {
  const blocks = [...output.matchAll(/^Add these lines to the end of (.+):\n((?:[!/].*\n)+)/gm)];
  expect(blocks).not.toEqual([]);
  for (const [, file, lines] of blocks) appendFileSync(join(repo.dir, file), `\n${lines}`);
}

function committed(repo) {
  repo.commit();
  return repo.git("ls-files").split("\n");
}

test("ignored-cycles-are-noticed: init, new, lint and doctor give the lines, which keep the rest ignored", async () => {
  const repo = createRepo({ ".gitignore": ".claude/\n" });
  repo.write({ ".claude/settings.local.json": "{}" });
  const lines = ".gitignore:\n!/.claude/\n/.claude/*\n!/.claude/verify-cycles/\n!/.claude/verify-cycles/**\n";
  const told = expect.stringContaining(lines);
  const init = await repo.cli(["init"]);
  expect(init).toMatchObject({ code: 0, stdout: told });
  expect(init.stdout).toContain("1. Add the lines in the warning to .gitignore.");
  expect(await repo.cli(["new", "b", "--when", "always"])).toMatchObject({ code: 0, stderr: told });
  expect(await repo.cli(["lint"])).toMatchObject({ code: 1, stdout: told });
  expect(await repo.cli(["doctor"])).toMatchObject({ code: 1, stdout: told });

  addLines(repo, init.stdout);
  repo.write({ ".claude/verify-cycles/web/later.md": CYCLE });
  expect((await repo.cli(["lint"])).code).toBe(0);
  expect(committed(repo).filter((file) => file.startsWith(".claude"))).toEqual(
    ["b.md", "tried-by-hand.md", "web/later.md"].map((name) => `.claude/verify-cycles/${name}`),
  );
});

test.each([
  { ".gitignore": ".*\n!.gitignore" },
  { ".gitignore": "*.md\n*.yml" },
  { ".gitignore": "*\n!src/" },
  { ".gitignore": "verify-cycles*\nbuild/" },
  { ".gitignore": ".claude\n.github", ".claude/.gitignore": "*", ".codex/verify-cycles/.gitignore": "*" },
  { ".git/info/exclude": "**/.claude/**\nworkflows" },
])("ignored-cycles-are-noticed: the lines undo %j, and for nothing else", async (ignores) => {
  const repo = createRepo();
  const cycles = [".claude/verify-cycles/a.md", ".claude/verify-cycles/build/b.md", ".codex/verify-cycles/c.md"];
  const others = { ".claude/notes.md": "", ".github/workflows/other.yml": "" };
  repo.write({ ...ignores, ...others, ...Object.fromEntries(cycles.map((file) => [file, CYCLE])) });
  const seen = () => repo.git("ls-files", "--others", "--exclude-standard", "--", ...Object.keys(others));
  const before = seen();
  const { written, warnings } = (await repo.cli(["init", "--solo", "--json"])).json();

  addLines(repo, `${warnings.join("\n")}\n`);
  expect(seen()).toBe(before);
  expect(committed(repo)).toEqual(expect.arrayContaining([...cycles, ...written]));
});

test("ignored-cycles-are-noticed: so is the target of a link, but not a file that is committed all the same", async () => {
  const repo = createRepo({ ".gitignore": "shared*\n" });
  repo.write({ "shared [1]/a.md": CYCLE });
  mkdirSync(join(repo.dir, ".claude"));
  symlinkSync("../shared [1]", join(repo.dir, ".claude/verify-cycles"));
  addLines(repo, (await repo.cli(["lint"])).stdout);
  expect(committed(repo)).toContain("shared [1]/a.md");

  repo.write({ ".gitignore": "shared*\n" });
  expect(await repo.cli(["lint"])).toMatchObject({ code: 0, stdout: "1 cycle, no problems.\n" });
});

test("ignored-cycles-are-noticed: so are the settings that hooks install writes", async () => {
  const repo = createRepo({ ".gitignore": ".claude/\n" });
  addLines(repo, (await repo.cli(["hooks", "install", "claude"])).stdout);
  expect(committed(repo)).toContain(".claude/settings.json");
});
