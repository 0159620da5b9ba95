import { expect, onTestFailed, onTestFinished, test } from "vitest";
import { actionDoor, doors } from "./doors.ts";
import { startWorld } from "./world.ts";

/** A world that lasts as long as the running test, which fails if GitHub's schemas were broken in it. */
export async function worldForTest(door = actionDoor, options = {}) {
  const world = await startWorld(door, options);
  onTestFailed(() => console.error(world.transcript()));
  onTestFinished(async () => {
    await world.stop();
    expect(world.github.violations).toEqual([]);
  });
  return world;
}

/**
 * One test of `story` for each door. `only` names the single door that it applies to; other options are those of
 * `startWorld`.
 */
export function scenario(title, story, { only, ...options } = {}) {
  for (const door of doors.filter(({ name }) => (only ?? name) === name)) {
    test(`${title} (${door.name})`, async () => story(await worldForTest(door, options)));
  }
}
