import { expect, test } from "vitest";
import { weighAssumptions } from "../../src/tools/doctor/evidence/assumptions.ts";
import { quickWorld } from "../world/scenario.ts";
import { createShop, page, style } from "../world/shop.ts";
import { cliIn } from "./local.ts";

const idsOf = (assumptions, result) => assumptions.filter((one) => one.result === result).map(({ id }) => id);

test("doctor holds its assumptions against the latest gated pull requests, in a few requests that only read", async () => {
  const world = await quickWorld();
  const repository = createShop(world, {}, { isPrivate: false });
  const cli = cliIn(repository, "admin");
  async function doctor() {
    const [asked, written] = [world.github.requests.length, world.github.writes.length];
    const { assumptions } = (await cli(["doctor", "--json"])).json();
    expect(world.github.writes).toHaveLength(written);
    return { assumptions, requests: world.github.requests.length - asked };
  }
  const before = await doctor();
  expect(before.assumptions).toEqual([]);

  const pull = repository.open({ ...page("Sale"), ...style("red") }, { fork: true });
  world.events.drop();
  world.dispatch(repository, { pr: String(pull.number) });
  await world.settle();
  pull.review("COMMENTED", { by: "reviewer", body: "/approve" });
  await world.settle();
  const [{ run, name }] = world.jobs(/^cycle/);
  world.runner.rerun(run, name);
  repository.open(style("blue"));
  await world.settle();
  const required_status_checks = [{ context: "verify-cycles", integration_id: 15368 }];
  const parameters = { strict_required_status_checks_policy: false, required_status_checks };
  repository.settings.rules.main = [{ type: "required_status_checks", parameters }];
  pull.mergeState = "CLEAN";

  const { assumptions, requests } = await doctor();
  expect(idsOf(assumptions, "confirmed").join(" ")).toBe(
    "editor policy pinned-status fork-checkout job-names review-reaction doorbell model-time",
  );
  expect(idsOf(assumptions, "unseen").join(" ")).toBe("schedule threads held-doorbell ghe-com copy");
  expect(requests - before.requests).toBeLessThan(10);

  Object.assign(world.github.quirks, { hidesBotEditor: true, hidesBotEdits: true });
  repository.settings.protection.main = { required_conversation_resolution: { enabled: true } };
  const { stdout } = await cli(["doctor"]);
  expect(stdout).toMatch(
    /^refuted +A comment or its history.*#1 was edited.*\nrefuted .*conversations.*#2 is a thread/m,
  );
  expect(stdout).toMatch(/^unknowable +The gate can read a fork's activity log. Only the gate's own token/m);
});

const at = (hour) => new Date(hour * 3_600_000).toISOString();
const run = (event, hour, conclusion) => ({ event, conclusion, created_at: at(hour), updated_at: at(hour) });
const pull = (record) => ({
  number: 1,
  summary: {},
  reviews: { nodes: [] },
  record: { runs: [], selections: [], selectionWarnings: [], ...record },
});
const held = { rings: [run("pull_request_review", 2, "action_required")] };

test.each([
  ["schedule", "confirmed", { followUps: [run("schedule", 9), run("schedule", 1)] }],
  ["schedule", "unseen", { followUps: [run("schedule", 1.1), run("schedule", 1)] }],
  ["held-doorbell", "confirmed", { ...held, runs: [run("workflow_run", 2), run("push", 1)] }],
  ["held-doorbell", "refuted", { ...held, runs: [run("workflow_run", 3), run("push", 1)] }],
  ["held-doorbell", "unseen", { ...held, runs: [run("workflow_run", 3)] }],
  ["job-names", "refuted", { rerunJobs: [{ run_attempt: 2, name: "cycle ${{ matrix.cycle.key }}" }] }],
  ["policy", "unseen", { isPrivate: true, runs: [run("pull_request_target", 1, "success")] }],
  ["ghe-com", "confirmed", { setup: { app: true }, host: "api.acme.ghe.com", pulls: [pull()] }],
  ["copy", "confirmed", { setup: { usesCopy: true }, pulls: [pull({ runs: [{ merge: "made" }] })] }],
  ["model-time", "refuted", { pulls: [pull({ selectionWarnings: ["The model timed out after 1 minute."] })] }],
])("%s is %s by %j", (id, result, seen) => {
  const nothing = { pulls: [], runs: [], rings: [], followUps: [], rerunJobs: [], required: [], setup: {} };
  expect(idsOf(weighAssumptions({ ...nothing, allowsThreads: true, ...seen }), result)).toContain(id);
});
