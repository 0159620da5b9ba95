// What each thing that happens costs of GitHub's rate limits. docs/app.md reckons with these.
import { appDoor } from "../../test/world/app-door.ts";
import { createShop, page, readme, style } from "../../test/world/shop.ts";
import { startWorld } from "../../test/world/world.ts";

export async function countRequests() {
  const world = await startWorld(appDoor);
  const repository = createShop(world);
  const rows = {};
  async function count(name, act) {
    world.github.requests.length = 0;
    const result = await act();
    await world.settle();
    const ours = world.github.requests.filter(({ login }) => login === world.gate.login);
    const graphql = ours.filter(({ operation }) => operation === "graphql").length;
    rows[name] = {
      REST: ours.length - graphql,
      GraphQL: graphql,
      writes: ours.filter(({ isWrite }) => isWrite).length,
    };
    return result;
  }

  // The first pull request also fetches a token and the rules, and creates the labels.
  const first = repository.open(readme("First"));
  await world.settle();
  first.close();
  await world.settle();
  await count("a sweep: no open pull request", () => world.sweep());
  await count("a pull request that selects nothing", () => repository.open(readme("Second")));
  await count("a sweep: one open pull request", () => world.sweep());
  const pull = await count("one with a command and a checklist", () =>
    repository.open({ ...page("A"), ...style("a") }),
  );
  await count("a push to it", () => pull.push(page("B")));
  await count("/approve", () => pull.comment("/approve"));
  await count("another CI's check", () => repository.checks.addRun({ name: "lint", head_sha: pull.head }));
  await count("a push to the default branch", () => repository.commit({ "notes.txt": "More" }));
  await count("talk", () => pull.comment("Thanks"));
  await world.stop();
  console.table(rows);
}
