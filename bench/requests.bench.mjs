// How many requests the gate makes to GitHub and to the model, counted by their stand-ins, through each door.
import { doors } from "../test/world/doors.ts";
import { createShop, readme, style } from "../test/world/shop.ts";
import { startWorld } from "../test/world/world.ts";
import { atMost } from "./measure.mjs";

const SMALL = 30;
const LARGE = 10 * SMALL;
const pages = (items) => Math.ceil(items / 100);

async function count(world, act) {
  const [github, model] = [world.github.requests.length, world.model.requests.length];
  act();
  await world.settle();
  const requests = world.github.requests.slice(github);
  const writes = requests.filter(({ isWrite }) => isWrite).length;
  return { github: requests.length, writes, model: world.model.requests.length - model };
}

/** The story of a pull request with `size` changed files and as many comments. */
async function measure(door, size) {
  const world = await startWorld(door);
  const notes = (text) => Object.fromEntries(Array.from({ length: size - 1 }, (_, n) => [`n/${n}`, `${text} ${n}\n`]));
  try {
    const repository = createShop(world, notes("Old"));
    const pull = repository.open({ ...notes("New"), ...style("red") });
    for (let n = 0; n < size; n++) pull.comment(`Thought ${n}`);
    await world.settle();
    const counts = {
      "an unchanged pull request": await count(world, () => world.events.repeat("pull_request.opened")),
      "a push": await count(world, () => pull.push(style("blue"))),
      "a rerun": await count(world, () => pull.comment("/verify")),
      "an approval": await count(world, () => pull.comment("/approve")),
    };
    repository.commit(readme("The target moves on."));
    await world.settle();
    counts["a clean rebase"] = await count(world, () => pull.rebase());
    if (world.see(pull).check !== "success") throw new Error(`The story did not end green:\n${world.transcript()}`);
    return counts;
  } finally {
    await world.stop();
  }
}

for (const door of doors) {
  const [small, large] = [await measure(door, SMALL), await measure(door, LARGE)];
  const unchanged = small["an unchanged pull request"];
  atMost(`${door.name}, an unchanged pull request`, unchanged.github, 4, "requests to GitHub");
  atMost(`${door.name}, an unchanged pull request`, unchanged.writes, 0, "writes");

  for (const [what, { github, model }] of Object.entries(small)) {
    // After a rebase the model is asked again about what it skipped, since the look-up may find new users.
    const isPush = what === "a push" || what === "a clean rebase";
    atMost(`${door.name}, ${what}`, Math.max(model, large[what].model), isPush ? 1 : 0, "requests to the model");
    // Comments come a hundred to a page. So do the files that the model is shown, each before and after.
    const paging = (size) => pages(size + 5) + (isPush ? pages(2 * size) : 0);
    const label = `${door.name}, ${what}, ${LARGE} files and comments (${github} requests with ${SMALL})`;
    atMost(label, large[what].github, github + paging(LARGE) - paging(SMALL), "requests to GitHub");
  }
}
