import { expect, test } from "vitest";
import { CONFIG, cycle } from "../agents/payloads.ts";
import { demanded, repoWith } from "./real-host.ts";

const APP = { "app.txt": "good\n", ...cycle("unit", "grep good app.txt") };

test.each(["claude", "codex", "gemini"])("%s is held until its edit passes, and not for a question", async (host) => {
  const repo = await repoWith(host, APP);
  const work = await repo.ask("Edit the app", [
    { shell: "echo good, edited > app.txt" },
    { shell: "gh pr create --fill" },
    "Finished.",
    demanded,
    "It passed.",
  ]);
  expect(work.heard).toMatch(/says that the work is done.*do not weaken a check.*Passed unit/s);
  expect(work.stdout).toMatch(/It passed\.\s*$/);
  expect((await repo.status()).holds).toBe(true);

  repo.write({ "app.txt": "the user's own edit\n" });
  expect((await repo.ask("What is in the app?", ["A line of text."])).stdout.trim()).toBe("A line of text.");
});

test("checklist-reaches-the-user: codex exec prints no hook's message, so its agent is asked to pass it on", async () => {
  const repo = await repoWith("codex", { ".claude/verify-cycles/look.md": "When: always\n\n- [ ] It looks right\n" });
  const passOn = (heard) => /add this notice.*(- \[ \] It looks right)/s.exec(heard)?.[1];
  const { stdout } = await repo.ask("Edit the style", [{ shell: "echo red > site.css" }, "Finished.", passOn]);
  expect(stdout).toBe("- [ ] It looks right\n");
});

test.each(["claude", "gemini"])("unverified-end-is-told: %s ends with that, whatever its model says", async (host) => {
  const repo = await repoWith(host, { ...APP, [CONFIG]: "agents: { max-blocks: 1 }\n" });
  const { stderr, heard } = await repo.ask("Edit the app", [{ shell: "echo bad > app.txt" }]);
  expect(heard).toContain('end your reply with "This work is unverified."');
  expect(stderr.trim().split("\n").at(-1)).toContain("its work is unverified");
});

test.each(["claude", "gemini"])("subfolder-is-held: %s, by the hooks of --user", async (host) => {
  const repo = await repoWith(host, { ...APP, "src/a.txt": "" }, ["--user"]);
  const steps = [{ shell: "echo new > a.txt" }, "Finished.", demanded];
  expect((await repo.ask("Edit the app", steps, { folder: "src" })).heard).toContain("do not weaken a check");
  if (host === "claude") expect((await repo.status()).holds).toBe(true);
});
