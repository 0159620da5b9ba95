import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ALLOWED_EVENTS, GATE_WORKFLOW, SWEEP_WORKFLOWS } from "../../src/tools/init/workflows.ts";
import { createRepo } from "../support/warm-repo.ts";
import { ciFiles } from "../world/ci.ts";
import { quickWorld } from "../world/scenario.ts";
import { CONFIG, createShop, cycle, shop } from "../world/shop.ts";
import { cliIn } from "./local.ts";

const notOk = (result) =>
  result.json().findings.flatMap(({ status, topic }) => (status === "ok" ? [] : `${status} ${topic}`));

const requiring = (check) => ({
  main: [
    {
      type: "required_status_checks",
      parameters: { strict_required_status_checks_policy: false, required_status_checks: [check] },
    },
  ],
});

test("doctor follows a public repository from stuck to sound, and says what it could not see", async () => {
  const world = await quickWorld();
  const repository = createShop(world, {}, { isPrivate: false });
  const asAdmin = (env = world.model.env) => cliIn(repository, "admin")(["doctor", "--json"], env);
  repository.actions.disabled.add("verify-cycles.yml");
  repository.settings.secrets = {};
  const first = await asAdmin();
  expect([first.code, notOk(first)]).toEqual([
    1,
    ["stuck workflow", "stuck trigger-policy", "weak required-check", "weak key"],
  ]);
  expect(first.json().findings.filter(({ status, remedy }) => status !== "ok" && !remedy)).toEqual([]);

  repository.actions.disabled.clear();
  const allowing = (allowed_events) => [
    {
      name: "gate",
      enforcement: "active",
      rules: [{ type: "restrict_action_events", parameters: { allowed_events } }],
    },
  ];
  Object.assign(repository.settings, {
    secrets: { OPENAI_API_KEY: "key" },
    policies: allowing(["pull_request_target"]),
    rules: requiring({ context: "verify-cycles", integration_id: 7 }),
  });
  expect(notOk(await asAdmin())).toEqual(["stuck trigger-policy", "stuck required-check"]);

  Object.assign(repository.settings, {
    policies: allowing(ALLOWED_EVENTS),
    rules: requiring({ context: "verify-cycles", integration_id: 15368 }),
  });
  const sound = await asAdmin();
  expect([sound.code, notOk(sound)]).toEqual([0, []]);
  expect(notOk(await cliIn(repository)(["doctor", "--json"]))).toEqual([
    "unseen trigger-policy",
    "unseen key",
    "unseen key",
  ]);

  world.model.fault = 401;
  expect(notOk(await asAdmin())).toEqual(["weak key"]);
});

test("enterprise-runner: doctor points out a runner that the host may lack", async () => {
  const repository = createShop(await quickWorld(undefined, { isEnterprise: true }));
  const { stdout } = await cliIn(repository, "admin")(["doctor"], {
    GITHUB_API_URL: `${repository.github.url}/api/v3`,
  });
  expect(stdout).toMatch(/unseen workflow: A job asks for a runner of github.com.*\n.*`runs-on`/);
});

test.each([
  ["the placeholder", ["acme/gate@v1", "_OWNER_/verify-cycles@v1"], {}, /stuck +workflow: .*placeholder/],
  ["a lost trigger", ["  merge_group:\n", ""], {}, /stuck +workflow: .*merge_group/],
  ["a lost permission", [", statuses: write", ""], {}, /stuck +permissions: The `plan` job lacks statuses: write/],
  ["a renamed job", ["name: cycle ", "name: test "], {}, /stuck +workflow: .*renamed/],
  [
    "a secret beside untrusted code",
    ["mode: run\n", "mode: run\n          key: ${{ secrets.KEY }}\n"],
    {},
    /weak +permissions: .*secret/,
  ],
  [
    "a check that it cannot hear",
    ["", ""],
    cycle("up", "Up", "Check: ci/up", "When: always"),
    /stuck +workflow: No workflow makes the check "ci\/up"/,
  ],
  [
    "a workflow that it does not listen for",
    ["", ""],
    ciFiles(),
    /stuck +workflow: The workflow "CI" makes.*\n.*init --update/,
  ],
  [
    "a sweep without its job",
    ["", ""],
    { [SWEEP_WORKFLOWS.daily]: "on: push" },
    /stuck +workflow: .*daily.yml does not run on a schedule/,
  ],
  ["broken YAML", ["jobs:", "jobs: ["], {}, /stuck +workflow: .*cannot be read/],
  [
    "a team of approvers",
    ["", ""],
    { [CONFIG]: "approval: { approvers: [acme/design] }" },
    /stuck +permissions: .*team/,
  ],
  ["a broken config", ["", ""], { [CONFIG]: "check: sometimes" }, /stuck +cycles: .github\/verify-cycles.yml:1/],
  ["a malformed cycle", ["", ""], cycle("notes", "Notes", "Run: true"), /weak +cycles: .*notes.md/],
])("doctor finds %s with no token and no network", async (_, [from, to], files, expected) => {
  const repo = createRepo(shop);
  await repo.cli(["init", "--action", "acme/gate@v1"]);
  repo.write({
    [GATE_WORKFLOW]: readFileSync(join(repo.dir, GATE_WORKFLOW), "utf8").replace(from, () => to),
    ...files,
  });
  const { code, stdout } = await repo.cli(["doctor"]);
  expect(stdout).toMatch(expected);
  expect(stdout).toContain("unseen github: The required check");
  expect(code).toBe(1);
});
