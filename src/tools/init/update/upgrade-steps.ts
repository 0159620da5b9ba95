// The steps that a job from an earlier release lacks.

import { actionSteps, isCopy } from "../copied-action.ts";
import { type Definition, type JobStep, jobIdIn, jobIn, stepIn } from "../installed.ts";
import type { Patch } from "../patch.ts";
import { evidenceSteps, mergeStep } from "../workflow-text.ts";
import { PLACEHOLDER_ACTION } from "../workflows.ts";
import { change, type Upgrade } from "./change.ts";

const isCheckout = (step: JobStep) => String(step.uses).startsWith("actions/checkout@");
const headCheckout = (steps: JobStep[]) =>
  steps.findIndex((step) => isCheckout(step) && /\.head\b/.test(String(step.with?.ref)));

const MODES = ["plan", "merge", "run", "report", "sweep"];

function pointJob(workflow: Definition, mode: string, address: string | null, isStale: (uses: unknown) => boolean) {
  const steps = jobIn(workflow, mode)?.steps ?? [];
  const path = ["jobs", jobIdIn(workflow, mode) ?? "", "steps"];
  const stale = steps.flatMap((step, n) => (MODES.includes(String(step.with?.mode)) && isStale(step.uses) ? n : []));
  const { takeAction, action } = actionSteps(address, mode === "run" ? "run" : "trusted");
  const patches = stale.map((n): Patch => ({ kind: "set", path: [...path, n, "uses"], yaml: address ?? action }));
  if (stale[0] === undefined || !takeAction) return patches;
  // The checkout of the head empties the workspace, so the copy comes after it.
  const at = mode === "run" ? headCheckout(steps) + 1 || stale[0] : stale[0];
  return [...patches, { kind: "insert", path, at, yaml: takeAction } as const];
}

/** In place of the placeholder or, if `--action` is given, of any other published Action. */
export const nameAction =
  (isGiven: boolean): Upgrade =>
  (workflow, { action }) => {
    const isStale = (uses: unknown) => uses === PLACEHOLDER_ACTION || (isGiven && uses !== action && !isCopy(uses));
    const modes = MODES.filter((mode) => mode !== "merge");
    return change(
      `use ${action ?? "the copied Action"}`,
      modes.flatMap((mode) => pointJob(workflow, mode, action, isStale)),
    );
  };

export const addMerge: Upgrade = (workflow, settings) => {
  const purpose = "add the merge step, without which commands test the head alone";
  const job = jobIn(workflow, "run");
  const [steps, run] = [job?.steps ?? [], stepIn(job, "run")];
  if (!job || !run) return change(purpose);
  const path = ["jobs", jobIdIn(workflow, "run") ?? "", "steps"];
  const checkout = headCheckout(steps);
  const copy = steps.findIndex((step) => isCheckout(step) && String(step.with?.path).startsWith(".git/"));
  const plan = jobIdIn(workflow, "plan");
  const yaml = mergeStep(settings, plan ? `needs.${plan}.outputs` : "inputs");
  const lacksMerge = !stepIn(job, "merge");
  const doubt = [
    job.container !== undefined && "The job runs in a container, which needs git 2.18 or later before its checkout.",
    (checkout < 0 || steps[checkout]?.with?.path !== undefined) &&
      "No step checks the head out at the top of the workspace.",
    steps.some((step) => /\bgit\b.* (merge|rebase|pull)(\s|$)/.test(step.run ?? "")) &&
      "A step of yours merges already, and would have to go.",
  ].find((text) => text !== false);
  const base = "${{ matrix.cycle.base }}";
  return {
    ...change(
      purpose,
      !run.with?.base && { kind: "set", path: [...path, steps.indexOf(run), "with", "base"], yaml: base },
      lacksMerge && { kind: "insert", path, at: Math.max(checkout, copy) + 1, yaml },
    ),
    doubt: lacksMerge ? doubt : undefined,
  };
};

export const guardHead: Upgrade = (workflow) => {
  const job = jobIn(workflow, "run");
  const at = job?.steps?.findIndex((step) => step.with?.rules === "${{ needs.plan.outputs.rules }}") ?? -1;
  const path = ["jobs", jobIdIn(workflow, "run") ?? "", "steps", at, "with", "rules"];
  return change(
    "fail a cycle whose job was not told the head",
    at >= 0 && { kind: "set", path, yaml: "${{ needs.plan.outputs.head && needs.plan.outputs.rules }}" },
  );
};

export const addEvidenceSteps: Upgrade = (workflow, settings) => {
  const purpose = "add the steps that Show: and Fails-before: need";
  const job = jobIn(workflow, "run");
  const [steps, run] = [job?.steps ?? [], stepIn(job, "run")];
  const nameOf = (yaml: string) => /name: (.*?) #/.exec(yaml)?.[1];
  const lacking = evidenceSteps(settings).filter((yaml) => !steps.some(({ name }) => name === nameOf(yaml)));
  if (!run || lacking.length === 0) return change(purpose);
  const [path, at] = [["jobs", jobIdIn(workflow, "run") ?? "", "steps"], steps.indexOf(run)];
  const id = run.id ?? (steps.some(({ id }) => id === "cycle") ? "verify-cycle" : "cycle");
  const yaml = lacking.join("\n").replaceAll("steps.cycle.", `steps.${id}.`);
  return change(purpose, !run.id && { kind: "set", path: [...path, at, "id"], yaml: id }, {
    kind: "insert",
    path,
    at: at + 1,
    yaml,
  });
};
