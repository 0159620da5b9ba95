import { UserError } from "../../../base/problem.ts";
import { tryGit } from "../../../change/git.ts";
import { findCommit, findMergeBase } from "../../../change/merge-base.ts";
import type { Boundary } from "../../../rules/config/flow-settings.ts";
import { blankArtifact } from "../advice/templates.ts";
import { AFTER_PLAN, inRun, isRunId, PLAN, REVISE, RUN_FILE, RUNS, TASK } from "../artifacts/layout.ts";
import type { FlowRun } from "../artifacts/read-artifacts.ts";
import { type FlowReport, noLaterThan } from "../gates/outcome.ts";
import { artifactExists, logEntry, moveArtifact, readArtifact, writeArtifact } from "./artifact-files.ts";
import { judgeWorkspace } from "./check-working-tree.ts";
import { type FlowWorkspace, loadState, newState, type RunState, readContent, remember } from "./run-state.ts";

const MAX_TEXT = 20_000;

export const NOT_BEGUN = 'No run has begun. Begin one: verify-cycles flow start "REQUEST"';

function refuse(message: string, file = RUN_FILE): FlowReport {
  const problems = [{ file, line: 1, message }];
  return { outcome: "BLOCKED", phase: "preflight", restartFrom: null, problems, warnings: [] };
}

const branchAt = async (root: string, ref: string): Promise<string | null> =>
  (await tryGit(root, ["symbolic-ref", "--short", ref])).stdout.toString().trim() || null;

/** Why no run can begin in this working tree, if none can. */
async function checkTree(workspace: FlowWorkspace): Promise<FlowReport | null> {
  const { root } = workspace;
  const head = await findCommit(root, "HEAD");
  const [branch, remoteDefault] = [await branchAt(root, "HEAD"), await branchAt(root, "refs/remotes/origin/HEAD")];
  if (head === null) return refuse("This repository has no commit to compare the work with. Make a first commit.");
  if (branch !== null && !["main", "master", remoteDefault?.replace("origin/", "")].includes(branch)) return null;
  const [dirty] = Object.keys(await readContent(workspace, head));
  const message = `This is not committed, and ${branch ?? "a detached HEAD"} is not a dedicated branch.`;
  return dirty ? refuse(`${message} Commit or stash it, or run: git switch -c NAME`, dirty) : null;
}

/** Without a default branch to compare with, the work is what follows this commit. */
const findBase = (root: string): Promise<string> =>
  findMergeBase(root, undefined).catch((error: unknown) => {
    if (error instanceof UserError) return findMergeBase(root, "HEAD");
    throw error;
  });

/** For a run that began elsewhere, or without us. Nothing on the branch is known to have been reviewed. */
export const adoptState = async ({ root }: FlowWorkspace): Promise<RunState> => newState(await findBase(root), {});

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

function newRun(root: string, request: string, wanted?: string, restart: FlowRun["restart"] = null): FlowRun {
  const started = new Date().toISOString();
  const stem = `run-${started.slice(0, 19).replace(/[-:]/g, "").replace("T", "-")}`;
  let id = stem;
  for (let count = 2; artifactExists(root, `${RUNS}/${id}`); count++) id = `${stem}-${count}`;
  return { id: wanted ?? id, request, started, restart };
}

/** Naming the run comes last, so that a crash leaves the earlier run current. */
function recordRun(root: string, run: FlowRun, state: RunState, setAside: string[] = []): FlowRun {
  for (const path of setAside) moveArtifact(root, path, `${inRun(run.id, "references")}/${path.split("/").at(-1)}`);
  if (!artifactExists(root, TASK)) writeArtifact(root, TASK, blankArtifact("TASK", run.request));
  remember({ root, run: run.id, state });
  logEntry(root, run.id, "Transition: preflight -> task");
  writeArtifact(root, RUN_FILE, `${JSON.stringify({ version: 1, ...run }, null, 2)}\n`);
  return run;
}

type Flags = { runId?: string; replace?: boolean };
type Restart = Flags & { from: Boundary; reason: string; automatic?: boolean };

export async function startRun(workspace: FlowWorkspace, request: string, options: Flags): Promise<Begun> {
  const { root } = workspace;
  const refused = checkInput(root, "request", request, options.runId) ?? (await checkTree(workspace));
  if (refused) return { refused };
  const { run: current, report, artifacts } = await judgeWorkspace(workspace);
  const unfinished = current?.started && report.outcome !== "SUCCESS";
  const remedy = 'Go on with "verify-cycles flow next", or add --replace to set it aside.';
  if (unfinished && !options.replace) return { refused: refuse(`The run ${current.id} is not finished. ${remedy}`) };

  // Work that is on the branch already is the person's, and no critic's business, unless the pull request gate
  // will ask for a review of the whole branch.
  const base = await findBase(root);
  const state = newState(base, workspace.settings.enforce ? {} : await readContent(workspace, base));
  const run = newRun(root, request.trim(), options.runId);
  logEntry(root, run.id, "Started", run.request);
  if (unfinished) logEntry(root, current.id, `Replaced by ${run.id}`);
  const kept = artifacts.size > 0 ? inRun(run.id, "references") : undefined;
  return { run: recordRun(root, run, state, [TASK, PLAN, ...AFTER_PLAN]), kept };
}

export async function restartRun(workspace: FlowWorkspace, restart: Restart): Promise<Begun> {
  const { root } = workspace;
  const { from, reason, runId, automatic } = restart;
  const refused = checkInput(root, "reason", reason, runId);
  if (refused) return { refused };
  const { run: previous, artifacts, phase } = await judgeWorkspace(workspace);
  if (!previous && !artifacts.has(TASK)) return { refused: refuse(NOT_BEGUN) };

  const earlier = previous && loadState(root, previous.id);
  const restarts = automatic ? (earlier?.restarts ?? 0) + 1 : 0;
  const state = earlier ? newState(earlier.base, earlier.origin, restarts) : await adoptState(workspace);
  const run = newRun(root, previous?.request ?? "", runId, { from, reason, previous: previous?.id ?? null });
  if (previous) logEntry(root, previous.id, `Restart from ${from}, as ${run.id}`, reason);
  logEntry(root, run.id, `Restart from ${from}${previous ? `, after ${previous.id}` : ""}`, reason);

  // What must be made again stays in place to be revised, and passes no gate until someone has done so.
  for (const [owner, name] of [["task", TASK] as const, ["plan", PLAN] as const]) {
    const text = readArtifact(root, name);
    if (text === null) continue;
    writeArtifact(root, `${inRun(run.id, "references")}/${name}`, text);
    if (noLaterThan(from, owner) === from && !text.includes(REVISE)) writeArtifact(root, name, `${REVISE}\n\n${text}`);
    // A plan that has passed its gate, and is not made again, needs no second review.
    if (noLaterThan(from, phase) === "implementation")
      writeArtifact(root, `${inRun(run.id, "accepted")}/${name}`, artifacts.get(name)?.text ?? text);
  }
  return { run: recordRun(root, run, state, AFTER_PLAN), kept: inRun(run.id, "references") };
}

/** The current run. Artifacts that were written without `flow start` get one, and stay as they are. */
export async function openRun(workspace: FlowWorkspace): Promise<Begun> {
  const { root } = workspace;
  const { run, artifacts, report } = await judgeWorkspace(workspace);
  if (run?.started) return { run };
  if (!artifacts.has(TASK)) return { refused: refuse(NOT_BEGUN) };
  const refused = report.problems[0]?.file === RUN_FILE ? report : await checkTree(workspace);
  return refused ? { refused } : { run: recordRun(root, newRun(root, "", run?.id), await adoptState(workspace)) };
}
