import { posix } from "node:path";
import { COPIED_ACTION } from "../../../rules/ci/job.ts";
import { isCopy } from "../../init/copied-action.ts";
import { type Definition, type Job, jobIn } from "../../init/installed.ts";
import { type Found, permissions, workflow } from "./finding.ts";

export const UPDATE = 'Run "verify-cycles init --update".';
export const COMPARE = 'Move the file away, run "verify-cycles init", and compare the two.';

const NEEDS = {
  plan: { contents: "read", checks: "read", actions: "write", "pull-requests": "write", statuses: "write" },
  report: { contents: "read", checks: "read", actions: "read", "pull-requests": "write", statuses: "write" },
  sweep: {
    contents: "read",
    checks: "read",
    actions: "write",
    issues: "read",
    "pull-requests": "read",
    statuses: "read",
  },
};

/** A step that names a folder runs whatever the last checkout put there. */
function checkCopy({ steps = [] }: Job, mode: string): Found {
  const isTrusted = ({ uses = "" }, n: number) => {
    const checkouts = steps.slice(0, n).filter((step) => step?.uses?.startsWith("actions/checkout"));
    const folder = (path: unknown) => posix.join(typeof path === "string" ? path : ".", COPIED_ACTION);
    const last = checkouts.findLast((step) => folder(step.with?.path) === posix.join(uses, "."));
    return /^\$\{\{\s*github\.event\.repository\.default_branch\s*\}\}$/.test(String(last?.with?.ref));
  };
  return [
    steps.some((step, n) => isCopy(step?.uses) && !isTrusted(step, n)) &&
      permissions.weak(
        `The \`${mode}\` job does not take the copied Action from the default branch, so a pull request could replace it.`,
        COMPARE,
      ),
  ];
}

export function checkRunJob(definition: Definition): Found {
  const job = jobIn(definition, "run");
  if (!job) return [workflow.stuck("No job has `mode: run`, so no command would run.", COMPARE)];
  const granted = job.permissions ?? definition.permissions ?? "write";
  return [
    ...checkCopy(job, "run"),
    !String(job.name).startsWith("cycle ${{ matrix.cycle.key }} ") &&
      workflow.stuck(
        "The job that runs a cycle is renamed, so its result cannot be found.",
        "Name it `cycle ${{ matrix.cycle.key }} ${{ matrix.cycle.id }}`.",
      ),
    // An upload that fails says nothing about the cycle.
    /continue-on-error":(?!false)/.test(
      JSON.stringify({
        ...job,
        steps: job.steps?.filter(({ uses }) => !String(uses).startsWith("actions/upload-artifact@")),
      }),
    ) &&
      workflow.weak(
        "The job that runs a cycle has `continue-on-error`, which can turn a failure into a pass.",
        "Remove it.",
      ),
    /\bsecrets\.(?!GITHUB_TOKEN)/.test(JSON.stringify(job)) &&
      permissions.weak(
        "The job that runs a pull request's code is given a secret.",
        "Remove it; use `Check:` for what needs secrets.",
      ),
    JSON.stringify(granted).includes("write") &&
      permissions.weak(
        "The job that runs a pull request's code may write.",
        "Give it `permissions: { contents: read }`.",
      ),
    JSON.stringify(job["runs-on"] ?? "").includes("self-hosted") &&
      permissions.weak(
        "A pull request's code runs on a self-hosted runner.",
        "Use one that is destroyed after each job.",
      ),
  ];
}

export function checkTrustedJob(definition: Definition, mode: keyof typeof NEEDS, ownToken: boolean, more = {}): Found {
  const job = jobIn(definition, mode);
  if (!job) return [workflow.stuck(`No job has \`mode: ${mode}\`.`, COMPARE)];
  const granted = job.permissions ?? definition.permissions ?? {};
  const has = (scope: string) => (typeof granted === "string" ? granted.replace("-all", "") : granted[scope]);
  const missing = Object.entries({ ...NEEDS[mode], ...more }).filter(
    ([scope, level]) => has(scope) !== level && has(scope) !== "write",
  );
  const scopes = missing.map((pair) => pair.join(": ")).join(", ");
  return [
    ...checkCopy(job, mode),
    !ownToken &&
      missing.length > 0 &&
      permissions.stuck(`The \`${mode}\` job lacks ${scopes}.`, "Add that to its `permissions`."),
    (job.steps ?? []).some(
      (step) => step?.uses?.startsWith("actions/checkout") && /head|merge/.test(JSON.stringify(step.with ?? "")),
    ) &&
      permissions.weak(
        `The trusted \`${mode}\` job checks out the pull request.`,
        "Remove that step; the gate needs none of its files.",
      ),
  ];
}
