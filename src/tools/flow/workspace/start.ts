import type { Boundary } from "../../../rules/config/flow-settings.ts";
import { type FlowRun, serializeRun } from "../artifacts/current-run.ts";
import {
  isRunId,
  LOOSE_ROUNDS,
  PLAN,
  REPORT,
  RUN_FILE,
  RUNS,
  referencesFolder,
  STEP,
  TASK,
} from "../artifacts/layout.ts";
import { REVISE, taskTemplate } from "../artifacts/templates.ts";
import { type FlowReport, noLaterThan } from "../gates/outcome.ts";
import { artifactExists, moveArtifact, readArtifact, writeArtifact } from "./artifact-files.ts";
import { type FlowWorkspace, judgeWorkspace } from "./check-working-tree.ts";
import { logEntry } from "./journal.ts";
import { adoptState, beginState, checkTree, NOT_BEGUN, refuse } from "./preflight.ts";
import { loadState, newState, type RunState, saveState } from "./run-state.ts";

const MAX_TEXT = 20_000;

/** A new run, or the preflight's reason for refusing one. */
export type Begun = { run: FlowRun; kept?: string } | { refused: FlowReport };

function checkInput(root: string, what: string, text: string, id: string | undefined): FlowReport | null {
  if (text.trim() === "") return refuse(`The ${what} is empty. Say it in a sentence or two.`);
  if (text.length > MAX_TEXT)
    return refuse(`The ${what} is over ${MAX_TEXT} characters. Put it in a file, and name that.`);
  if (id === undefined) return null;
  if (!isRunId(id)) return refuse("That is no run id. Use up to 80 letters, digits, dots, dashes and underscores.");
  return artifactExists(root, `${RUNS}/${id}`) ? refuse(`There already is a run ${id}. Choose another id.`) : null;
}

function freshId(root: string): string {
  const stem = `run-${new Date().toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-")}`;
  for (let count = 1; ; count++) {
    const id = count === 1 ? stem : `${stem}-${count}`;
    if (!artifactExists(root, `${RUNS}/${id}`)) return id;
  }
}

/** Naming the run comes last, so that a crash leaves the earlier run current. */
export function recordRun(root: string, run: FlowRun, state: RunState): FlowRun {
  saveState(root, run.id, state);
  logEntry(root, run.id, "Transition: preflight -> task");
  writeArtifact(root, RUN_FILE, serializeRun(run));
  return run;
}

export const newRun = (root: string, request: string, id = freshId(root)): FlowRun => ({
  id,
  request,
  started: new Date().toISOString(),
  restart: null,
});

function keepAsReferences(root: string, run: string, paths: string[]): void {
  for (const path of paths) moveArtifact(root, path, `${referencesFolder(run)}/${path.split("/").at(-1)}`);
}

export async function startRun(
  workspace: FlowWorkspace,
  request: string,
  options: { runId?: string; replace?: boolean },
): Promise<Begun> {
  const { root } = workspace;
  const refused = checkInput(root, "request", request, options.runId) ?? (await checkTree(workspace));
  if (refused) return { refused };
  const { run: current, report, artifacts } = await judgeWorkspace(workspace);
  const unfinished = current?.started && report.outcome !== "SUCCESS";
  if (unfinished && !options.replace) {
    const remedy = 'Go on with "verify-cycles flow next", or add --replace to set it aside.';
    return { refused: refuse(`The run ${current.id} is not finished. ${remedy}`) };
  }

  const state = await beginState(workspace);
  const run = newRun(root, request.trim(), options.runId);
  logEntry(root, run.id, "Started", run.request);
  if (unfinished) logEntry(root, current.id, `Replaced by ${run.id}`);
  const kept = artifacts.size > 0 ? referencesFolder(run.id) : undefined;
  keepAsReferences(root, run.id, [TASK, PLAN, STEP, REPORT, LOOSE_ROUNDS]);
  writeArtifact(root, TASK, taskTemplate(run.request));
  return { run: recordRun(root, run, state), kept };
}

export async function restartRun(
  workspace: FlowWorkspace,
  { from, reason, runId, automatic = false }: { from: Boundary; reason: string; runId?: string; automatic?: boolean },
): Promise<Begun> {
  const { root } = workspace;
  const refused = checkInput(root, "reason", reason, runId);
  if (refused) return { refused };
  const { run: previous, artifacts } = await judgeWorkspace(workspace);
  if (!previous && !artifacts.has(TASK)) return { refused: refuse(NOT_BEGUN) };

  const earlier = previous && loadState(root, previous.id);
  const restarts = automatic ? (earlier?.restarts ?? 0) + 1 : 0;
  const state = earlier ? newState(earlier.base, earlier.origin, restarts) : await adoptState(workspace);
  const run = {
    ...newRun(root, previous?.request ?? "", runId),
    restart: { from, reason, previous: previous?.id ?? null },
  };
  if (previous) logEntry(root, previous.id, `Restart from ${from}, as ${run.id}`, reason);
  logEntry(root, run.id, `Restart from ${from}${previous ? `, after ${previous.id}` : ""}`, reason);

  // What must be made again stays in place to be revised, and passes no gate until someone has done so.
  for (const owner of ["task", "plan"] as const) {
    const name = owner === "task" ? TASK : PLAN;
    const text = readArtifact(root, name);
    if (text === null) continue;
    writeArtifact(root, `${referencesFolder(run.id)}/${name}`, text);
    if (noLaterThan(from, owner) === from && !text.includes(REVISE)) writeArtifact(root, name, `${REVISE}\n\n${text}`);
  }
  if (!artifacts.has(TASK)) writeArtifact(root, TASK, taskTemplate(run.request));
  keepAsReferences(root, run.id, [STEP, REPORT, LOOSE_ROUNDS]);
  return { run: recordRun(root, run, state), kept: referencesFolder(run.id) };
}
