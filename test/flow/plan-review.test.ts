import { expect, test } from "vitest";
import { critic, plan, STEPS, service, TASK } from "./artifacts.mjs";
import { messages, scriptedRun } from "./scripted-run.ts";

const soft = { verdict: "SOFT_FAIL", blockers: ["Nothing tests the greeting"] };
const drafts = [1, 2, 3, 4].map((number) => ({ text: plan().replace("Translation", `Draft ${number}`) }));
const reviewed = (turns, flow = {}) =>
  scriptedRun({ "PLAN.md": drafts, "plan critic": turns }, { planned: false, flow });

test("a plan goes back to the planner with its critic's findings, before any step starts", async () => {
  const repo = await reviewed([soft, {}]);
  expect((await repo.run()).outcome).toBe("SUCCESS");
  expect(repo.names().slice(1, 6)).toEqual(["PLAN.md", "plan critic", "PLAN.md", "plan critic", "implementer P01 1"]);
  const [, , review, revision] = repo.calls();
  expect(review.prompt).toMatch(/will be run[^]*> node src\/p01.js\n/);
  expect(review.env.VERIFY_CYCLES_FLOW_AGENT).toBe("checker");
  expect(revision.prompt).toContain("> - Nothing tests the greeting");
  expect(repo.read(`${STEPS}/plan/cycle-02-plan.md`)).toContain("Draft 2");
});

test.each([
  ["max-rounds", soft, { "max-rounds": 2 }, "BLOCKED", null, "Raise flow.max-rounds"],
  ["max-no-progress", soft, { "max-no-progress": 1 }, "RESTART_REQUIRED", "plan", "no progress"],
  ["a HARD_FAIL", { verdict: "HARD_FAIL", cause: "unclear-intent" }, {}, "RESTART_REQUIRED", "task", "HARD_FAIL"],
])("%s ends the plan's rounds", async (_, turn, flow, outcome, restartFrom, message) => {
  const repo = await reviewed([turn], flow);
  const result = await repo.run();
  expect(result).toMatchObject({ outcome, phase: "plan", restartFrom });
  expect(messages(result)).toContain(message);
  expect(await repo.check()).toEqual(result);
});

test("by hand, a plan's review is not escaped by a step, a restart or a later edit", async () => {
  const repo = await scriptedRun({}, { planned: false });
  const next = async () => (await repo.cli(["flow", "next", "--json"])).json();
  repo.write({ "TASK.md": TASK, "PLAN.md": plan() });
  await next();
  repo.write({ [`${STEPS}/P01/cycle-01-service.md`]: service("P01") });
  expect(await next()).toMatchObject({ phase: "plan", role: "critic" });

  await repo.cli(["flow", "restart", "--from", "implementation", "Hurry"]);
  repo.write({ [(await next()).file]: critic(["PLAN.md"]) });
  expect((await next()).role).toBe("implementer");
  repo.write({ "PLAN.md": drafts[0].text });
  expect((await next()).file).toMatch(/plan\/cycle-02-critic.md$/);
});
