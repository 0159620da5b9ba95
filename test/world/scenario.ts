import { expect, onTestFailed, onTestFinished, test } from "vitest";
import { actionDoor, doors, isFullMatrix, quick } from "./doors.ts";
import { startWorld } from "./world.ts";

/** Which crons fire in a story, and where a sweep begins, follow from the clock, and must not depend on when tests run. */
const START = Date.parse("2026-06-03T08:00:00Z");

/** A world that lasts as long as the running test, which fails if GitHub's schemas were broken in it. */
export async function worldForTest(door = actionDoor, options = {}) {
  const world = await startWorld(door, { now: START, ...options });
  onTestFailed(() => console.error(world.transcript()));
  onTestFinished(async () => {
    await world.stop();
    expect(world.github.violations).toEqual([]);
    if (!isFullMatrix) return;
    const { faultsIn } = await import("../stand-in/webhooks.ts");
    expect(world.events.delivered.flatMap(faultsIn)).toEqual([]);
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

/** As `worldForTest`, for a test in which the Action's process is not the point. */
export const quickWorld = (door = actionDoor, options) => worldForTest(quick(door), options);

/** A story about what the gate decides, whatever the door. It is told once, and is a scenario in the full matrix. */
export function rule(title, story, options = {}) {
  if (isFullMatrix) return scenario(title, story, options);
  const { only = actionDoor.name, ...rest } = options;
  const door = doors.find(({ name }) => name === only);
  test(title, async () => story(await quickWorld(door, rest)));
}
