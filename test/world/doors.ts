import { appDoor } from "./app-door.ts";
import { importAction } from "./runner/start-action.ts";

/**
 * A door is how events reach the gate. Workflows run behind every door, so the Action's needs nothing more.
 *
 * - `initFlags` make `init` write the door's workflows, and `workflow` is the one that a person dispatches.
 * - `open(world)` returns `{ login, deliver(event), idle(), sweep(), close() }`: whose comments are ours, how an event
 *   gets there, a promise that what was delivered has been dealt with, and how to make it look at everything.
 */
export const actionDoor = {
  name: "Action",
  initFlags: [],
  workflow: "verify-cycles.yml",
  open: async (world) => ({
    login: "github-actions[bot]",
    deliver() {},
    idle() {},
    sweep: () => world.schedule(),
    close() {},
  }),
};

export const doors = [actionDoor, appDoor];

/** `npm run test:matrix` starts a real process for each job, where `npm test` makes do without one. */
export const isFullMatrix = process.env.VERIFY_CYCLES_TESTS === "matrix";

/** The same door for much less: its workflows run the built Action in the test's process. */
export const quick = (door) => (isFullMatrix ? door : { ...door, startAction: importAction });
