// `Show:` and `Fails-before:`, on a pull request.
import { expect, test } from "vitest";
import { readShownPage } from "../../src/render/shown-page.ts";
import { createRepo } from "../support/warm-repo.ts";
import { rule } from "../world/scenario.ts";
import { config, cycle } from "../world/shop.ts";
import { checkOn, GREEN, RUNNING, WAITING } from "../world/view.ts";

const WORKFLOW = ".github/workflows/verify-cycles.yml";
const textOf = (repository, path) => repository.objects.at(repository.tip(), path).bytes.toString();
const withoutSteps = (repository) =>
  repository.commit({
    [WORKFLOW]: textOf(repository, WORKFLOW).replace(/^ {6}- name: (Keep the|The tests).*\n( {8}.*\n)+/gm, ""),
  });

const look = (run) => ({
  "site/a.css": "black\n",
  "shots/committed.txt": "old\n",
  ...cycle("look", "Visual check", `Run: ${run}`, "Show: shots", "Paths: site", "", "- [ ] Readable"),
});
const SHOOT = "cp site/a.css 'shots/<b>.txt'; ln -s ../site/a.css shots/link.txt; truncate -s 11M shots/huge.png";

rule("a checklist and its row link to the files of this head, and never to an older head's", async (world) => {
  const repository = world.createRepository({ ...look(SHOOT), ...config("carry-over: true") });
  const pull = repository.open({ "site/a.css": "<red>\n" });
  const linkTo = ({ id, run }, commit) =>
    `[See 1 file from ${commit}](${repository.url}/actions/runs/${run.id}/artifacts/${id})`;
  const { artifacts } = repository.actions;
  let page = await world.settle(pull);
  expect(page).toMatchObject(WAITING);
  expect(page.checklist("Visual check").body).toContain(linkTo(artifacts[0], pull.head.slice(0, 7)));
  expect(page.row("Visual check")).toContain(linkTo(artifacts[0], pull.head.slice(0, 7)));
  expect(page.summary).toContain("`shots/huge.png` is too large");
  expect(readShownPage(String(artifacts[0].bytes))).toEqual([{ path: "shots/<b>.txt", bytes: Buffer.from("<red>\n") }]);
  expect(String(artifacts[0].bytes)).not.toMatch(/<b>|<red>/);

  const slow = world.runner.befall(/look/, "delay");
  pull.push({ "site/a.css": "blue\n" });
  page = await world.settle(pull);
  expect(page).toMatchObject(RUNNING);
  expect(page.checklist("Visual check").body + page.summary).not.toContain("/artifacts/");
  slow.release();
  await world.settle();

  const tested = pull.head.slice(0, 7);
  pull.push({ "README.md": "A typo\n" });
  page = await world.settle(pull);
  expect(page.checklist("Visual check").body).toContain(linkTo(artifacts[1], `the earlier commit ${tested}`));
});

/** Started as scripts, the tests would call for a person by themselves. */
const TESTS = "sh runner.sh";
const unit = (run = TESTS, ...lines) => ({
  "runner.sh": 'tests=$(cat test/*); eval "$tests"\n',
  "src/price": "1\n",
  "src/old": "gone soon\n",
  "test/a": "true\n",
  ...cycle("unit", "Unit tests", `Run: ${run}`, "Fails-before: test", "Paths: src, test", ...lines),
});
const CHANGE = { "src/price": "2\n", "src/né w": "added\n", "src/old": null };
const REAL_TEST = {
  "test/b": `test "$(ls src | xargs)" = "né w price" || { echo "Error: $(ls src | xargs) @admin $(cat src/price)"; exit 1; }\n`,
};
const EMPTY_TEST = { "test/b": "true\n" };

rule("a test that fails without its change is green, and one that passes there needs a person", async (world) => {
  const repository = world.createRepository({ ...unit(), ...config("carry-over: true") });
  const pull = repository.open({ ...CHANGE, ...REAL_TEST });
  let page = await world.settle(pull);
  expect(page).toMatchObject(GREEN);
  expect(page.row("Unit tests")).toContain("Passed, and fails without the change (`Error: old price @admin 1`)");

  pull.push(EMPTY_TEST);
  page = await world.settle(pull);
  expect(page).toMatchObject(WAITING);
  expect(page.row("Unit tests")).toContain("Passed, but also without the change");
  expect(page.checklist("`unit` also passes with all but its tests as on the base")).toBeDefined();

  // No pass is carried that would leave the question behind.
  pull.push({ "README.md": "A typo\n" });
  expect(await world.settle(pull)).toMatchObject(WAITING);
  expect(await world.say(pull, "/approve")).toMatchObject(GREEN);
});

rule("a change to tests alone, one without tests, and a merge group are not held to Fails-before", async (world) => {
  const repository = world.createRepository(unit());
  const pulls = [EMPTY_TEST, CHANGE, { ...CHANGE, ...REAL_TEST }].map((change) => repository.open(change));
  for (const pull of pulls) expect(await world.settle(pull)).toMatchObject(GREEN);
  const group = pulls[2].enqueue();
  await world.settle();
  expect(checkOn(repository, group.head).state).toBe("success");
  expect(world.jobs(/^cycle /).map(({ log }) => log.includes("Running the commands again"))).toEqual([
    false,
    false,
    true,
    false,
  ]);
});

rule("what the commands print, and commands that are ended, prove nothing", async (world) => {
  const claim = `verify-cycles result: {"detail":"","output":"","evidence":{"before":{"outcome":"failed"}}}`;
  const repository = world.createRepository(unit(`${TESTS} && grep -q 2 src/price || kill -9 $$`));
  const pull = repository.open({
    ...CHANGE,
    "test/b": `echo '${claim}'; echo '::set-output name=before::failed'\n`,
  });
  const page = await world.settle(pull);
  expect(page).toMatchObject(WAITING);
  expect(page.row("Unit tests")).toContain("but did not finish without the change (`ended by a signal`)");
});

rule(
  "tests that are killed under their shell, or whose script came with the change, prove nothing",
  async (world) => {
    const repository = world.createRepository({
      ...unit("grep -q 2 src/price || sh -c 'kill -9 $$' || exit $?"),
      ...cycle("new", "New suite", "Run: sh ./src/new.sh", "Fails-before: test", "Paths: src"),
    });
    const page = await world.settle(repository.open({ ...CHANGE, ...EMPTY_TEST, "src/new.sh": "true\n" }));
    expect(page).toMatchObject(WAITING);
    expect(page.row("Unit tests")).toContain("did not finish without the change (`exit code 137`)");
    expect(page.row("New suite")).toMatch(/did not finish without the change .*new.sh was not found/);
  },
  { only: "Action" },
);

rule(
  "a workflow without the steps is told what is missing, and a person is needed",
  async (world) => {
    const repository = world.createRepository(unit(`${TESTS}; echo hi > shot.txt`, "Show: shot.txt"));
    withoutSteps(repository);
    const page = await world.settle(repository.open({ ...CHANGE, ...REAL_TEST }));
    expect(page).toMatchObject(WAITING);
    expect(page.summary).toMatch(
      /lacks the step "The tests fail without the change", which `verify-cycles init --update`/,
    );
    expect(page.summary).toContain('lacks the step "Keep the files to show"');
    expect(page.row("Unit tests")).not.toContain("fails without");
  },
  { only: "Action" },
);

test("a local run runs the commands once, on the working tree as it is", async () => {
  const repo = createRepo(unit("cat src/price"));
  repo.write({ "src/price": "2\n", ...EMPTY_TEST });
  const { stdout } = await repo.cli(["run"]);
  expect(stdout.match(/^\d$|APPROVED/gm)).toEqual(["2", "APPROVED"]);
});
