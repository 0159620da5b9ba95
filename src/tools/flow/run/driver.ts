import type { OnOutput } from "../../../run/run-command.ts";
import type { FlowWorkspace } from "../workspace/check-working-tree.ts";
import { type RunState, saveState } from "../workspace/run-state.ts";

export interface Watcher {
  /** One line of progress. */
  say(line: string): void;
  onOutput?: OnOutput;
}

/** One run, while `flow run` drives it. */
export interface Driver extends FlowWorkspace, Watcher {
  run: string;
  state: RunState;
}

/** The state on disk is never behind the one in memory, so that a kill at any moment can be resumed from. */
export function remember(driver: Driver, changes: Partial<RunState>): void {
  driver.state = { ...driver.state, ...changes };
  saveState(driver.root, driver.run, driver.state);
}
