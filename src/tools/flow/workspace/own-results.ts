import { UserError } from "../../../base/problem.ts";
import type { Repository } from "../../../change/git.ts";
import { diskTree } from "../../../change/local-trees.ts";
import { readReceipt } from "../../../local/receipt/receipt-file.ts";
import type { FlowRun } from "../artifacts/current-run.ts";
import { commandKey } from "../artifacts/values.ts";
import type { OwnResults } from "../gates/verification-gate.ts";
import { type Content, loadState, readContent, sameContent, withoutArtifacts } from "./run-state.ts";

type OwnResult = [command: string, passed: boolean];

/** Whether the work is still as it was. A base that git no longer has leaves that unknown. */
async function isCurrent(repository: Repository, base: string, content: Content): Promise<boolean> {
  try {
    return sameContent(content, await readContent(repository, base));
  } catch (error) {
    if (error instanceof UserError) return false;
    throw error;
  }
}

async function fromFlowRun(repository: Repository, run: FlowRun | null): Promise<OwnResult[] | null> {
  const state = run && loadState(repository.root, run.id);
  if (!state?.results || !(await isCurrent(repository, state.base, state.checked))) return null;
  return state.results.map(({ command, passed }) => [commandKey(command), passed]);
}

async function fromReceipt(repository: Repository): Promise<OwnResult[]> {
  const receipt = readReceipt(repository.root);
  if (!receipt || !(await isCurrent(repository, receipt.mergeBase, withoutArtifacts(receipt.files)))) return [];
  const { loadCycles } = await import("../../../rules/cycles/load-cycles.ts");
  const { cycles } = await loadCycles(diskTree(repository.root));
  const commandsThat = (outcome: "passed" | "failed") =>
    cycles
      .filter(({ id }) => receipt.cycles.some((entry) => entry.id === id && entry.outcome === outcome))
      .flatMap(({ run }) => run.map((command): OwnResult => [commandKey(command), outcome === "passed"]));
  return [...commandsThat("passed"), ...commandsThat("failed")];
}

/** What `flow run`, or failing that `run`, found on this content. Writing an artifact does not outdate it. */
export const ownResults = async (repository: Repository, run: FlowRun | null): Promise<OwnResults> =>
  new Map((await fromFlowRun(repository, run)) ?? (await fromReceipt(repository)));
