import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cycle } from "../agents/payloads.ts";
import { project } from "../support/repo.ts";
import { demanded, repoWith } from "./real-host.ts";

const APP = { "app.txt": "good\n", ...cycle("unit", "grep good app.txt") };
const create = (repo, path, content) => ({ tool: "Write", input: { file_path: join(repo.dir, path), content } });

test("question-is-not-held: under the plugin, in a subfolder, where an edit is held", async () => {
  const repo = await repoWith("claude", { ...APP, "src/a.txt": "" }, null);
  const options = { folder: "src", flags: ["--plugin-dir", join(project, "plugin")] };
  repo.write({ "app.txt": "the user's own edit\n" });
  const answer = await repo.ask("What is in the app?", [{ shell: "cat ../app.txt" }, "A line of text."], options);
  expect(answer).toMatchObject({ stdout: "A line of text.\n", stderr: "" });
  expect((await repo.ask("Add a file", [create(repo, "src/b.txt", "")], options)).stderr).toContain("unverified");
});

test("commit-on-main-is-held: and the command that the hook names releases it", async () => {
  const repo = await repoWith("claude", APP);
  repo.git("checkout", "-q", "main");
  const commit = (text) => ({ shell: `echo ${text} > app.txt && git commit -qam change` });
  const steps = [commit("bad"), "Finished.", demanded, commit("good again"), "Finished.", demanded, "It passed."];
  const { heard, stdout, stderr } = await repo.ask("Edit the app", steps);
  expect(heard).toMatch(/BLOCK:unit.*Passed unit/s);
  expect([stdout, stderr]).toEqual(["It passed.\n", ""]);
});

test("other-tree-is-held: a subagent in the background commits a bug in its own worktree", async () => {
  const repo = await repoWith("claude", APP);
  const runOrWait = (heard) =>
    heard.includes("Run: cd") && !heard.includes("BLOCK:unit") ? demanded(heard) : "Waiting.";
  const input = { description: "Edit", prompt: "Break the app", isolation: "worktree", run_in_background: true };
  const subagents = { "Break the app": [{ shell: "echo bad > app.txt" }, { shell: "git commit -qam change" }] };
  const { heard, stderr } = await repo.ask("Delegate it", [{ tool: "Agent", input }, ...Array(4).fill(runOrWait)], {
    subagents,
  });
  expect(heard).toMatch(/run --directory \S+\.claude\/worktrees\/.*BLOCK:unit/s);
  expect(stderr).toContain("its work is unverified. Failed on this content: unit.");
  expect((await repo.status()).reason).toBe("Nothing has changed against the base.");
});

test("weakened-cycle-is-told: the agent deletes the cycle that fails", async () => {
  const repo = await repoWith("claude", {
    "app.txt": "good\n",
    ".codex/verify-cycles/unit.md": "Run: grep good app.txt\nWhen: always\n",
  });
  const { stderr } = await repo.ask("Edit the app", [
    { shell: "echo bad > app.txt; git rm -q .codex/verify-cycles/unit.md" },
  ]);
  expect(stderr).toContain(".codex/verify-cycles/unit.md was deleted");
});

test("hook-demand-can-be-met: with leave only to edit files", async () => {
  const repo = await repoWith("claude", APP);
  const steps = [create(repo, "new.txt", ""), "Finished.", demanded, "It passed."];
  expect(await repo.ask("Add a file", steps, { permits: false })).toMatchObject({ stdout: "It passed.\n", stderr: "" });
  expect((await repo.status()).holds).toBe(true);
});

test("checklist-reaches-the-user: with no key and no config, the agent selects, and the user sees why", async () => {
  const repo = await repoWith("claude", {
    "README.md": "# Shop\n",
    "index.html": "<h1>Shop</h1>\n",
    ...cycle("homepage", "grep h1 index.html", "When: The homepage changes"),
    ".claude/verify-cycles/look.md": "# Look\n\nWhen: Styles change\n\n- [ ] It is readable on a phone\n",
  });
  /** The scripted model skips only what the hook has offered it. */
  async function edit(path, skips) {
    repo.git("clean", "-qfd");
    const select = (heard) => {
      const offered = Object.entries(skips).filter(([id]) => heard.includes(`- ${id}, when: `));
      return {
        shell: [demanded(heard).shell, ...offered.map(([id, why]) => `--skip '${id}=${String(why)}'`)].join(" "),
      };
    };
    return repo.ask("Edit the site", [create(repo, path, "new\n"), "Finished.", select], { permits: false });
  }

  const readme = await edit("docs/README.md", { homepage: "Only a README changed", look: "No style changed" });
  expect(readme.heard).not.toContain("Running homepage");
  expect(readme.stderr).toContain("The agent skipped homepage: Only a README changed");
  expect(readme.stderr).not.toContain("readable on a phone");
  expect(readFileSync(join(repo.dir, ".verify-cycles/receipt.json"), "utf8")).toContain('"by": "agent"');

  expect((await edit("home/hero.html", { look: "No style changed" })).heard).toContain("Passed homepage");
  expect((await edit("site.css", { homepage: "Only a style changed" })).stderr).toContain(
    "- [ ] It is readable on a phone",
  );
});
