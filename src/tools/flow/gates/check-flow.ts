import { describeProblem, type Problem } from "../../../base/problem.ts";
import type { Tree } from "../../../change/tree.ts";
import type { Boundary, FlowSettings } from "../../../rules/config/flow-settings.ts";
import { inRun, PLAN, PLAN_REVIEW, REPORT, roundFile, STEP, TASK } from "../artifacts/layout.ts";
import type { Artifact, FlowRun } from "../artifacts/read-artifacts.ts";
import { artifactReader, currentRun, readStepEvidence } from "../artifacts/read-artifacts.ts";
import { commandKey } from "../artifacts/values.ts";
import { judgeSteps, unreviewed } from "./implementation-gate.ts";
import { judgePlan, type StepStanding } from "./judge-rounds.ts";
import type { FlowPhase, FlowReport, GateFailure } from "./outcome.ts";
import { blocked, mustRestart, outcomeOf, unfinished } from "./outcome.ts";
import { planGate } from "./plan-gate.ts";
import { taskGate } from "./task-gate.ts";
import { commandsFor, type OwnResults, verificationGate } from "./verification-gate.ts";

interface CheckOptions {
  settings: FlowSettings;
  /** Asked only if there is a report to weigh. */
  results?: (run: FlowRun | null) => Promise<OwnResults>;
  /** Paths that the critics must cover between them, beyond what each round lists. */
  changed?: string[];
  /** `flow run` writes each STEP.md from the rounds, and so goes by the rounds alone. */
  ignoreTrackers?: boolean;
  /** Nothing is taken on trust: a command that has not run holds the last gate, and is no mere warning. */
  strict?: boolean;
}

/** One artifact for one agent to write, and the step or the plan's review that it is part of. */
export type Assignment = { role: keyof FlowSettings["agents"]; output: string; standing?: StepStanding };

export interface Judgement {
  report: FlowReport;
  phase: FlowPhase;
  failure: GateFailure | null;
  /** null when writing more would not help. */
  due: Assignment | null;
  run: FlowRun | null;
  /** The root artifacts, by name. */
  artifacts: Map<string, Artifact>;
  /** In the order taken, up to the first that is not accepted. */
  steps: StepStanding[];
  /** The commands that the report says passed. */
  claims: string[];
}

function turnIn(standing: StepStanding): Assignment | null {
  const { turn, folder, step, failure } = standing;
  if (!turn || failure?.outcome !== "IN_PROGRESS") return null;
  if (step.id === PLAN_REVIEW && turn.role !== "critic") return { role: "planner", output: PLAN, standing };
  return { ...turn, output: roundFile(folder, turn.round, turn.role === "critic" ? "critic" : "service"), standing };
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
  const atRoot = reader.read("", (name) => [TASK, PLAN, STEP, REPORT].includes(name));
  const [artifacts, { run, problem }] = await Promise.all([atRoot, currentRun(reader)]);
  const warnings: Problem[] = [];
  const stopAt = (phase: FlowPhase, failure: GateFailure | null, found?: Partial<Judgement>): Judgement => {
    const report = { ...outcomeOf(phase, failure, settings), warnings: warnings.map(describeProblem) };
    return { report, phase, failure, run, artifacts, due: null, steps: [], claims: [], ...found };
  };
  if (problem) return stopAt("task", blocked([problem]));

  // Asked for now, so that git works while we parse. It is awaited, and so can fail, only at the last gate.
  const results = artifacts.has(REPORT) ? options.results?.(run) : undefined;
  results?.catch(() => {});

  const taskFailure = taskGate(artifacts.get(TASK), warnings);
  const plan = planGate(artifacts.get(PLAN), settings, taskFailure ? [] : warnings);
  const [accepted, evidence] = await Promise.all([
    run && reader.read(inRun(run.id, "accepted"), (name) => name === TASK || name === PLAN),
    Promise.all(plan.steps.map((step) => readStepEvidence(reader, run?.id ?? null, step))),
  ]);

  // An artifact may still be polished until something is built on it.
  const lateTask = artifacts.has(PLAN) ? changedLate(artifacts.get(TASK), accepted?.get(TASK), "task") : null;
  if (lateTask) return stopAt("task", lateTask);
  if (taskFailure) return stopAt("task", taskFailure, { due: { role: "planner", output: TASK } });
  const folders = run ? await reader.folders(inRun(run.id, "steps")) : [];
  const built = folders.some((id) => id !== PLAN_REVIEW) || evidence.some(({ rounds }) => rounds.length > 0);
  const latePlan = built ? changedLate(artifacts.get(PLAN), accepted?.get(PLAN), "plan") : null;
  if (latePlan) return stopAt("plan", latePlan);
  const [first] = plan.steps;
  const isUnclear = plan.failure?.outcome === "RESTART_REQUIRED" && plan.failure.cause === "unclear-intent";
  if (!first) return stopAt("plan", plan.failure, { due: isUnclear ? null : { role: "planner", output: PLAN } });

  // The first step's critic reviews the plan. Once asked for, that cannot be skipped. Nor is it asked for too late.
  const text = artifacts.get(PLAN)?.text ?? "";
  const asStep = { ...first, id: PLAN_REVIEW, commands: commandsFor(settings, evidence) };
  const reviews = await readStepEvidence(reader, run?.id ?? null, asStep);
  if (reviews.rounds.length > 0 || ((run?.started || options.strict) && !built && accepted?.get(PLAN)?.text !== text)) {
    const review = judgePlan(reviews, text, settings, warnings);
    if (review.failure) return stopAt("plan", review.failure, { due: turnIn(review) });
  }

  const steps = judgeSteps(evidence, artifacts.get(STEP), options, warnings);
  const open = steps.find(({ failure }) => failure);
  if (open) return stopAt("implementation", open.failure, { steps, due: turnIn(open) });
  const unseen = unreviewed(options.changed ?? [], evidence);
  if (unseen.length > 0) return stopAt("implementation", mustRestart("blocker", unseen));

  const own = (await results) ?? new Map();
  const unrun = commandsFor(settings, steps)
    .map(commandKey)
    .filter((command) => !own.has(command));
  const known = { own, unrun, gates: settings["quality-gates"] };
  const { failure, repairable, claims } = verificationGate(artifacts.get(REPORT), known, warnings);
  const unproven = { file: REPORT, line: 1, message: "The required checks have not run on this content yet." };
  const due = failure && repairable ? ({ role: "reporter", output: REPORT } as const) : null;
  const held = options.strict && unrun.length > 0 ? unfinished([unproven]) : null;
  return stopAt("verification", failure ?? held, { steps, claims, due });
}
