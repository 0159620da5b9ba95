import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FLOW_DEFAULTS } from "../../src/rules/config/flow-settings.ts";
import { planGate } from "../../src/tools/flow/gates/plan-gate.ts";
import { printedArtifact } from "../../src/tools/flow/run/call-agent.ts";
import { cleanEnv, cli, createRepo, project, scratch } from "../support/warm-repo.ts";
import { completeRun, critic, plan, planStep, STEPS, service, TASK, tracker } from "./artifacts.mjs";
import { messages, scriptedRun } from "./scripted-run.ts";

const flow = async (repo, ...args) => (await repo.cli(["flow", ...args, "--json"])).json();
const EXAMPLE = join(project, "examples/flow");
const BROKEN = "export const slug = (title) => title;\n";

test("flow-needs-evidence", async () => {
  const repo = createRepo();
  cpSync(EXAMPLE, repo.dir, { recursive: true });
  repo.commit();
  repo.git("branch", "-f", "main");
  repo.write({ "slug.mjs": BROKEN });
  const notRun = [expect.stringMatching(/has not run on this content.*flow check --run/)];
  expect((await flow(repo, "check")).warnings).toEqual(notRun);

  const next = await flow(repo, "next");
  expect(next).toMatchObject({ outcome: "RESTART_REQUIRED", phase: "verification" });
  expect(next.text).toMatch(/"node check-slug.mjs" is reported as passed, but it failed[^]*Hello, world/);
  for (const args of [["check"], ["check", "--run"]]) expect((await repo.cli(["flow", ...args])).code).toBe(1);

  repo.write({ "slug.mjs": readFileSync(join(EXAMPLE, "slug.mjs"), "utf8") });
  expect((await flow(repo, "check")).warnings).toEqual(notRun);
  expect(await flow(repo, "check", "--run")).toMatchObject({ outcome: "SUCCESS", warnings: [] });
  expect(await flow(repo, "check")).toMatchObject({ outcome: "SUCCESS", warnings: [] });
});

test("check --run needs no git, and next needs no commit", async () => {
  const folder = scratch();
  cpSync(EXAMPLE, folder, { recursive: true });
  expect((await cli(folder, ["flow", "check", "--run", "--json"])).json()).toMatchObject({
    problems: [],
    warnings: [],
  });
  writeFileSync(join(folder, "slug.mjs"), BROKEN);
  expect((await cli(folder, ["flow", "check", "--run"])).code).toBe(1);
  execFileSync("git", ["init", "-q"], { cwd: folder, env: cleanEnv });
  expect((await cli(folder, ["flow", "next"])).stdout).toContain('"node check-slug.mjs" failed');
});

test("a definition of done is run although the report leaves it out, and with no run started", async () => {
  const repo = createRepo();
  repo.write({ ...completeRun(2), "src/p02.js": "process.exit(1)" });
  expect(messages(await flow(repo, "next"))).toContain('"node src/p02.js" failed');
});

test("next runs a round's checks for its critic, whose PASS does not outweigh them", async () => {
  const repo = await scriptedRun();
  repo.write({ "src/p01.js": "process.exit(1)", [`${STEPS}/P01/cycle-01-service.md`]: service("P01") });
  const next = await flow(repo, "next");
  expect(next).toMatchObject({ role: "critic", text: expect.stringContaining("`node src/p01.js` -> FAIL") });
  repo.write({ [next.file]: critic(["src/p01.js"]) });
  expect((await flow(repo, "next")).file).toBe(`${STEPS}/P01/cycle-02-service.md`);
});

test("a step that was accepted on its own word is checked before the next, whose critic is spared its files", async () => {
  const repo = await scriptedRun({}, { planned: plan([planStep("P01"), planStep("P02")]) });
  repo.write({
    "src/p01.js": "process.exit(1)",
    [`${STEPS}/P01/cycle-01-service.md`]: service("P01"),
    [`${STEPS}/P01/cycle-01-critic.md`]: critic(["src/p01.js"]),
    "STEP.md": tracker("P01"),
  });
  expect(await flow(repo, "next")).toMatchObject({ file: null, text: expect.stringContaining('p01.js" failed') });
  repo.write({ "src/p01.js": "" });
  const { file } = await flow(repo, "next");
  repo.write({ "src/p02.js": "", [file]: service("P02") });
  await flow(repo, "next");
  expect(repo.read(`${STEPS}/P02/cycle-01-checks.md`)).toContain("changed:\n  - `src/p02.js`\n- Outside");
});

test.each([
  ...["`npm test`", "[ ] `npm test`", "Run `npm test`.", "Tests pass: `npm test`", "`$ npm test` must pass"].map(
    (line) => [line, ["npm test"]],
  ),
  ["`make` and `./check` succeed, and `node a.js bad` exits 2", ["make", "./check"]],
  ["`CI=1 npm test` exits with code 0", ["CI=1 npm test"]],
  ...[
    "`npm test` fails",
    "`npm test` does not pass",
    "`rm -r build` no longer succeeds",
    "`npm start` passes the port on",
    "`test_accents` passes",
    "`test/a.test.js` passes",
    '`slug("a b")` returns `a-b`',
    "`src/a.js` exists",
  ].map((line) => [line, []]),
])("of the definition of done %s, we run %j", (line, commands) => {
  const text = plan().replace("`node src/p01.js` exits 0", () => line);
  expect(planGate({ file: "PLAN.md", text, problem: null }, FLOW_DEFAULTS, []).steps[0].commands).toEqual(commands);
});

test.each([
  `${TASK}\nLet me know if you would like any changes!\n`,
  `Sure.\n\n${TASK}\n---\n\nNotes:\n- One\n`,
  `${TASK}\nI've written the task above. Shall I plan it?`,
  `${TASK}Done.\n`,
  `\`\`\`markdown\n${TASK}\`\`\`\n\nThen run:\n\n\`\`\`sh\nverify-cycles flow next\n\`\`\`\n`,
])("an agent's closing chatter is not saved (%#)", (printed) => {
  expect(printedArtifact(printed, "TASK")).toBe(TASK);
});

test("a printed artifact keeps its own last paragraphs and code", () => {
  const text = `${TASK}\nI/O is slow.\n\n\`\`\`sh\nnode greet.js\n\`\`\`\n\nI found no caller (to be confirmed).\n`;
  for (const printed of [text, `\`\`\`markdown\n${text}\`\`\`\nBye`])
    expect(printedArtifact(printed, "TASK")).toBe(text);
});
