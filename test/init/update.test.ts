import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { hearingOf } from "../../src/tools/init/listening.ts";
import { GATE_WORKFLOW as GATE, SWEEP_WORKFLOWS } from "../../src/tools/init/workflows.ts";
import { createRepo, project } from "../support/warm-repo.ts";
import { ACTION } from "../world/project.ts";
import { cycle } from "../world/shop.ts";

const COPY = ".github/actions/verify-cycles";
const read = (repo, file) => readFileSync(join(repo.dir, file), "utf8");
const update = async (repo, ...flags) => (await repo.cli(["init", "--update", "--json", ...flags])).json();

/** The workflows that release 1.0.0 wrote, each after `edit`. */
function released(door, edit = (text) => text) {
  const folder = join(project, "test/released/workflows", door);
  const texts = readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]);
  return Object.fromEntries(texts.map(([name, text]) => [`.github/workflows/${name}`, edit(text)]));
}

/** What the workflows say, apart from layout, the order of events and the size of the hosted runners. */
function meaning(repo) {
  const tidy = (key, value) => {
    if (key === "types") return value.toSorted();
    return typeof value === "string" ? value.replace(/\s+/g, " ").replace("ubuntu-slim", "ubuntu-latest") : value;
  };
  const names = readdirSync(join(repo.dir, ".github/workflows"));
  return Object.fromEntries(names.map((name) => [name, parse(read(repo, `.github/workflows/${name}`), tidy)]));
}

const checks = {
  ...cycle("e2e", "E2E", "When: always", "Check: e2e"),
  ...cycle("up", "Up", "When: always", "Check: ci/up"),
  ...cycle("zoom", "Zoom", "When: always", "Preview: Staging", "Approvers: codeowners", "", "- [ ] Look"),
  CODEOWNERS: "* @reviewer\n",
  ".github/workflows/ci.yml": "name: CI\non: pull_request\njobs: { e2e: {} }",
};

test.each([
  ["Action", ACTION, ["--action", ACTION]],
  ["Action", "_OWNER_/verify-cycles@v1", []],
  ["App", "_OWNER_/verify-cycles@v1", ["--app"]],
])("the release's %s workflows, with %s, become what init writes now", async (door, action, flags) => {
  const old = createRepo({ ...checks, ...released(door, (text) => text.replaceAll(ACTION, action)) });
  const fresh = createRepo(checks);
  await fresh.cli(["init", ...flags]);
  expect((await old.cli(["doctor"])).stdout).toMatch(/^due +workflow: .*the merge step.*\n.*init --update/m);

  const { written, byHand } = await update(old);
  expect(byHand).toEqual([]);
  expect(meaning(old)).toEqual(meaning(fresh));
  expect(written.includes(`${COPY}/bundled-action`)).toBe(action !== ACTION);
  expect((await old.cli(["init", "--update"])).stdout).toBe("Everything is up to date.\n");
  expect((await old.cli(["doctor"])).stdout).not.toMatch(/^(due|stuck|weak)/m);
});

test("a team's steps, runners, token, comments and line ends stay, and the new sweeps get its runners and token", async () => {
  const token = "${{ steps.app.outputs.token }}";
  const edit = (text) =>
    text
      .replaceAll("ubuntu-latest", "[big,   linux]")
      .replace("    outputs:", "    environment: gate # ours\n    outputs:")
      .replace("      - id: plan", "      - { id: app, uses: actions/create-github-app-token@v3 }\n$&")
      .replace("mode: plan", () => `mode: plan\n          token: ${token}`)
      .replace("(github.event.action != 'labeled'", "github.repository_owner == 'acme' &&\n      $&")
      .replace("pull request's code.\n", "$&      - run: |\n          npm ci   # slow\n\n")
      .replace("23 * * * *", "5 6 * * 1")
      .replaceAll("\n", "\r\n");
  const repo = createRepo(released("Action", edit));
  expect((await update(repo)).byHand).toEqual([]);
  const removed = repo.git("diff", "-U0", GATE).match(/^-(?!--).*/gm);
  expect(
    removed.filter((line) => !/labeled|'skipped'\) &&|merge_group.head_sha|actions: read|rules:/.test(line)),
  ).toEqual([]);
  expect(read(repo, GATE)).not.toMatch(/[^\r]\n/);
  const steps = parse(read(repo, GATE)).jobs.run.steps.map((step) => step.with?.mode ?? step.run ?? step.uses);
  expect(steps).toEqual([
    "actions/checkout@v7",
    "merge",
    "npm ci   # slow\n",
    "run",
    "exit 0",
    "actions/upload-artifact@v7",
  ]);
  expect(parse(read(repo, SWEEP_WORKFLOWS.hourly)).jobs.sweep).toMatchObject({
    "runs-on": ["big", "linux"],
    environment: "gate",
    steps: [{ id: "app" }, { uses: ACTION, with: { mode: "sweep", token } }],
  });
});

test("what cannot be changed safely stays as it is, and is listed with its lines", async () => {
  const edit = (text) =>
    text
      .replace("    strategy:", "    container: alpine\n$&")
      .replace("workflow_run.conclusion != 'skipped'", "workflow_run.conclusion == 'success'")
      .replace(/permissions: (\{ contents: read, checks: read, actions: )write/, "permissions: &shared $1read")
      .replace(/permissions: \{ contents: read, checks.*/, "permissions: *shared");
  const repo = createRepo({ ...released("Action", edit), [SWEEP_WORKFLOWS.daily]: "jobs: [" });
  const { code, stdout } = await repo.cli(["init", "--update"]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/Left for you.*merge step.*container.*\n(.*\n)+? +- name: Merge the head into the target/);
  expect(stdout).toMatch(/in place of:\n.*'skipped'\)\n +write:\n/);
  expect(stdout).toMatch(/In jobs.report.permissions, set:\n +actions: write\n +Remove on.schedule/);
  expect(stdout).toMatch(/Left for you in .*daily.yml: update it. Line 1/);
  expect(repo.git("diff")).not.toMatch(/^[+-].*(cron|mode: merge|base:|shared|jobs: \[)/m);
  expect(read(repo, GATE)).toContain("/unapprove");
  expect(await update(repo)).toMatchObject({ written: [], byHand: { length: 4 } });
});

test("new checks are heard, an old copy is replaced and a newer one is not, and a failure changes no file", async () => {
  const repo = createRepo(checks);
  await repo.cli(["init"]);
  const code = read(repo, `${COPY}/bundled-action`);
  repo.write({ ...cycle("scan", "Scan", "When: always", "Check: scan's *"), [`${COPY}/bundled-action`]: "old" });
  repo.commit();
  expect((await repo.cli(["doctor"])).stdout).toMatch(/^due +workflow: .*.github\/actions\/verify-cycles, to hear/m);
  expect((await update(repo)).written).toEqual([GATE, `${COPY}/bundled-action`]);
  expect(read(repo, `${COPY}/bundled-action`) === code).toBe(true);
  expect(["ci/up", "scan's *"].map(hearingOf(read(repo, GATE)).outside)).toEqual([true, true]);

  repo.git("checkout", "-q", ".");
  rmSync(join(repo.dir, ".github/actions"), { recursive: true });
  repo.write({ ".github/actions": "in the way" });
  expect(await repo.cli(["init", "--update"])).toMatchObject({ code: 2, stderr: expect.stringContaining("write") });
  expect(repo.git("status", "--porcelain", ".github/workflows")).toBe("");

  rmSync(join(repo.dir, ".github/actions"));
  mkdirSync(join(repo.dir, COPY), { recursive: true });
  repo.write({ [`${COPY}/action.yml`]: "# @generated by verify-cycles 10.0.0. Do not edit" });
  expect(await update(repo)).toMatchObject({
    written: [GATE],
    byHand: [{ reason: expect.stringContaining("10.0.0") }],
  });
});

test("a copy that the team's formatter has laid out anew is up to date, and one that says something else is not", async () => {
  const repo = createRepo();
  await repo.cli(["init"]);
  const manifest = `${COPY}/action.yml`;
  repo.write({
    [manifest]: read(repo, manifest)
      .replace(/"(`plan` selects.*)"$/m, "'$1'")
      .replace("name: Verify Cycles", 'name: "Verify Cycles"'),
    [`${COPY}/package.json`]: JSON.stringify(JSON.parse(read(repo, `${COPY}/package.json`)), null, "\t"),
  });
  expect((await update(repo)).written).toEqual([]);
  repo.write({ [manifest]: read(repo, manifest).replace("required: true", "required: false") });
  expect((await update(repo)).written).toEqual([manifest]);
});

test("--update needs a gate, moves a pin with --action, and takes no flag that is for a new set-up", async () => {
  expect(await createRepo().cli(["init", "--update"])).toMatchObject({ code: 2, stdout: "" });
  const repo = createRepo(released("App"));
  expect(await repo.cli(["init", "--update", "--solo"])).toMatchObject({ code: 2, stdout: "" });
  const { written } = await update(repo, "--action", "acme/gate@v2");
  const uses = parse(read(repo, written[0])).jobs.run.steps.map((step) => step.uses);
  expect(uses).toEqual([
    "actions/checkout@v7",
    "acme/gate@v2",
    "acme/gate@v2",
    undefined,
    "actions/upload-artifact@v7",
  ]);
});
