import { expect } from "vitest";
import { isFullMatrix } from "../world/doors.ts";
import { WITH_COPY } from "../world/project.ts";
import { rule } from "../world/scenario.ts";
import { brokenPage, createShop, cycle, gutted, page } from "../world/shop.ts";
import { checkOn, FAILED } from "../world/view.ts";

const withCopy = { init: [WITH_COPY] };

// The homepage is only checked if the workspace holds just the pull request, with its own copy.
const homepage = cycle(
  "homepage",
  "Homepage renders",
  "When: always",
  'Run: test -z "$(git status --porcelain --ignored)" && grep -q gutted .github/actions/*/bundled-action',
  "Run: ./scripts/check-homepage.sh",
);

rule("gutted-copy: a pull request that guts the copied Action, and breaks a cycle, still fails", async (world) => {
  const repository = createShop(world, { "package.json": '{ "type": "commonjs" }', ...homepage }, withCopy);
  const pull = repository.open({ ...gutted, ...brokenPage, "package.json": "{" });
  const seen = await world.settle(pull);
  expect(seen).toMatchObject(FAILED);
  expect(seen.summary).toContain("site/index.html has no heading");
  expect(world.cyclesRun).toEqual(["homepage: failure"]);
});

// There the copy itself runs, as a real process.
if (isFullMatrix)
  rule("gutted-copy: a merge group does not run the copy that it holds, and nor does a sweep", async (world) => {
    const repository = createShop(world, {}, withCopy);
    const pull = repository.open({ ...gutted, ...page("Sale") });
    await world.settle();
    await world.say(pull, "/approve", "admin");
    repository.commit({ "scripts/check-homepage.sh": "#!/bin/sh\nexit 1\n" });
    const group = pull.enqueue();
    await world.settle();
    expect(checkOn(repository, group.head).state).toBe("failure");
    await world.sweep();
    await world.settle();
    expect(world.jobs(/^(plan|report|sweep)$/).filter(({ conclusion }) => conclusion === "failure")).toEqual([]);
  });
