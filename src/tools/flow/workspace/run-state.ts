import { type Problem, UserError } from "../../../base/problem.ts";
import { readState, STATE_FOLDER, writeState } from "../../../base/state-folder.ts";
import type { Repository } from "../../../change/git.ts";
import { readWorkingFiles } from "../../../change/git-change.ts";
import { editedBetween, listContents } from "../../../local/receipt/receipt-file.ts";
import type { Boundary, FlowSettings } from "../../../rules/config/flow-settings.ts";
import type { OnOutput } from "../../../run/run-command.ts";
import type { CheckResult } from "../advice/templates.ts";
import { ARTIFACT_GLOBS, isArtifact } from "../artifacts/layout.ts";
import type { FlowPhase } from "../gates/outcome.ts";

/** Each path that differs from the run's base commit, artifacts aside, with what it holds now. */
export type Content = Record<string, string>;

/** What we must remember beyond the artifacts. It is local, and no pull request gate reads it. */
export interface RunState {
  version: 1;
  base: string;
  /** Where the first run began. A restart goes back to this, so that what an earlier run left is reviewed again. */
  origin: Content;
  /** The step whose checks ran last, and the content from before that step. */
  step: { id: string; before: Content } | null;
  /** The content that a critic was last given. */
  checked: Content;
  /** What the checks gave after the last round, on the content `ranOn`, or else on `checked`. */
  results: CheckResult[] | null;
  ranOn?: Content;
  /** An agent's turn that has not ended: the output's text, and a digest of every other artifact, from before it. */
  pending: { phase: FlowPhase; output: string; before: string | null; others: Record<string, string> } | null;
  /** How often in a row an agent has written the artifact that is due. */
  attempts: { output: string; count: number } | null;
  /** Restarts that `flow run` has made by itself since a person last began a run. */
  restarts: number;
  /** Found while the run was watched, and not to be seen in the artifacts. Only a restart clears it. */
  violation: { phase: FlowPhase; from: Boundary; problems: Problem[] } | null;
}

export function newState(base: string, origin: Content, restarts = 0): RunState {
  const unset = { step: null, results: null, pending: null, attempts: null, violation: null };
  return { version: 1, base, origin, checked: origin, restarts, ...unset };
}

const stateName = (run = "_none") => `flow/runs/${run}.json`;

export function loadState(root: string, run?: string): RunState | null {
  const state = readState(root, stateName(run)) as RunState | null | undefined;
  if (!state) return null;
  if (state.version === 1 && state.origin instanceof Object && state.checked instanceof Object) return state;
  const cause = `${STATE_FOLDER}/${stateName(run)} is damaged, or a newer verify-cycles wrote it.`;
  throw new UserError(cause, "Upgrade, or delete it: the run then goes on from its artifacts.");
}

export const withoutArtifacts = (content: Content): Content =>
  Object.fromEntries(Object.entries(content).filter(([path]) => !isArtifact(path)));

export const readContent = async (repository: Repository, base: string): Promise<Content> =>
  withoutArtifacts(listContents(await readWorkingFiles(repository, base, ARTIFACT_GLOBS)));

export const isUnchanged = async (repository: Repository, base: string, then: Content): Promise<boolean> =>
  editedBetween(then, await readContent(repository, base)).length === 0;

export type FlowWorkspace = Repository & { settings: FlowSettings };

/** `say` takes one line of progress. */
export type Watcher = { say(line: string): void; onOutput?: OnOutput };

/** The run in hand, while we hold the lock. Artifacts that were written without us may belong to no run. */
export type Driver<Run = string> = FlowWorkspace & Watcher & { run: Run; state: RunState };

/** The state on disk is never behind the one in memory, so that a kill at any moment can be resumed from. */
export function remember(driver: { root: string; run?: string; state: RunState }, changes?: Partial<RunState>): void {
  driver.state = { ...driver.state, ...changes };
  writeState(driver.root, stateName(driver.run), driver.state);
}
