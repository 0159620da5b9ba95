import { describeProblem, type Problem } from "../../../base/problem.ts";
import type { Tree } from "../../../change/tree.ts";
import type { Boundary, FlowSettings } from "../../../rules/config/flow-settings.ts";
import { acceptedFolder, PLAN, REPORT, ROOT_ARTIFACTS, STEP, stepsFolder, TASK } from "../artifacts/layout.ts";
import {
  type Artifact,
  artifactReader,
  currentRun,
  type FlowRun,
  readStepEvidence,
} from "../artifacts/read-artifacts.ts";
import { judgeSteps, type StepStanding, unreviewed } from "./implementation-gate.ts";
import { blocked, type FlowPhase, type FlowReport, type GateFailure, mustRestart, outcomeOf } from "./outcome.ts";
import { planGate } from "./plan-gate.ts";
import { taskGate } from "./task-gate.ts";
import { type OwnResults, type Verification, verificationGate } from "./verification-gate.ts";

interface CheckOptions {
  settings: FlowSettings;
  /** Asked only if there is a report to weigh. */
  results?: (run: FlowRun | null) => Promise<OwnResults>;
  /** Paths that the critics must cover between them, beyond what each round lists. */
  changed?: string[];
  /** `flow run` writes each STEP.md from the rounds, and so goes by the rounds alone. */
  ignoreTrackers?: boolean;
}

export interface Judgement {
  report: FlowReport;
  phase: FlowPhase;
  failure: GateFailure | null;
  run: FlowRun | null;
  /** The root artifacts, by name. */
  artifacts: Map<string, Artifact>;
  /** In the order taken, up to the first that is not accepted. */
  steps: StepStanding[];
  verification: Verification | null;
}

function changedLate(now: Artifact | undefined, accepted: Artifact | undefined, phase: Boundary): GateFailure | null {
  if (!accepted || now?.text === accepted.text) return null;
  const file = phase === "task" ? TASK : PLAN;
  const before = accepted.text.split("\n");
  const differs = (now?.text ?? "").split("\n").findIndex((line, index) => line !== before[index]);
  const message = `This changed after its gate passed. Copy ${accepted.file} back, or restart from ${phase}.`;
  return mustRestart("misplaced-change", [{ file, line: Math.max(differs, 0) + 1, message }], phase);
}

/** Judges the artifacts in a tree, gate by gate, up to the first that does not pass. It runs nothing. */
export async function checkFlow(tree: Tree, options: CheckOptions): Promise<Judgement> {
  const { settings } = options;
  const reader = artifactReader(tree);
  const atRoot = reader.read("", (name) => ROOT_ARTIFACTS.includes(name));
  const [artifacts, { run, problem }] = await Promise.all([atRoot, currentRun(reader)]);
  const warnings: Problem[] = [];
  const found: Pick<Judgement, "steps" | "verification"> = { steps: [], verification: null };
  const stopAt = (phase: FlowPhase, failure: GateFailure | null): Judgement => {
    const report = { ...outcomeOf(phase, failure, settings), warnings: warnings.map(describeProblem) };
    return { report, phase, failure, run, artifacts, ...found };
  };
  if (problem) return stopAt("task", blocked([problem]));

  // Asked for now, so that git works while we parse. It is awaited, and so can fail, only at the last gate.
  const results = artifacts.has(REPORT) ? options.results?.(run) : undefined;
  results?.catch(() => {});

  const taskFailure = taskGate(artifacts.get(TASK), warnings);
  const plan = planGate(artifacts.get(PLAN), settings, taskFailure ? [] : warnings);
  const [accepted, evidence] = await Promise.all([
    run && reader.read(acceptedFolder(run.id), (name) => name === TASK || name === PLAN),
    Promise.all(plan.steps.map((step) => readStepEvidence(reader, run?.id ?? null, step))),
  ]);

  // An artifact may still be polished until something is built on it.
  const lateTask = artifacts.has(PLAN) ? changedLate(artifacts.get(TASK), accepted?.get(TASK), "task") : null;
  if (lateTask ?? taskFailure) return stopAt("task", lateTask ?? taskFailure);
  const begun = run !== null && (await reader.folders(stepsFolder(run.id))).length > 0;
  const built = begun || evidence.some(({ rounds }) => rounds.length > 0);
  const latePlan = built ? changedLate(artifacts.get(PLAN), accepted?.get(PLAN), "plan") : null;
  if (latePlan ?? plan.failure) return stopAt("plan", latePlan ?? plan.failure);

  found.steps = judgeSteps(evidence, artifacts.get(STEP), options, warnings);
  const stepFailure = found.steps.at(-1)?.failure;
  if (stepFailure) return stopAt("implementation", stepFailure);
  const unseen = unreviewed(options.changed ?? [], evidence);
  if (unseen.length > 0) return stopAt("implementation", mustRestart("blocker", unseen));

  const own = (await results) ?? new Map();
  found.verification = verificationGate(artifacts.get(REPORT), own, settings["quality-gates"], warnings);
  return stopAt("verification", found.verification.failure);
}
