// The events and conditions that the gate and its doorbell have gained since release 1.0.0, or need for the cycles.

import { fieldOf } from "../../../rules/ci/check-names.ts";
import { type Definition, jobIdIn } from "../installed.ts";
import { HEARD, letsThrough, listenTo, nameTest } from "../listening.ts";
import { oneLine, type Patch, type Path } from "../patch.ts";
import { DEPLOYMENT_ENDED, environmentTest, previewParts } from "../previews.ts";
import { gateWorkflow, outsideChecks } from "../workflow-text.ts";
import { change, type Upgrade } from "./change.ts";

const valueAt = (workflow: Definition, path: Path) =>
  path.reduce((at: unknown, key) => fieldOf(at, String(key)), workflow);
const listAt = (workflow: Definition, path: Path) => [valueAt(workflow, path) ?? []].flat().map(String);

function expressionAt(workflow: Definition, path: Path) {
  const text = oneLine(listAt(workflow, path).join());
  return {
    has: (part: string) => text.includes(oneLine(part)),
    /** A job with no condition starts for everything already. */
    lacks: (part: string) => text !== "" && !text.includes(oneLine(part)),
    swap: (from: string, to: string): Patch => ({ kind: "swap", path, from, to }),
  };
}

/** That of `plan`, or of the doorbell's only job. */
const conditionOf = (workflow: Definition) =>
  expressionAt(workflow, ["jobs", jobIdIn(workflow, "plan") ?? Object.keys(workflow.jobs ?? {})[0] ?? "", "if"]);

export const hearUnapprove: Upgrade = (workflow) => {
  const { has, lacks, swap } = conditionOf(workflow);
  const patches = ["review.body", "comment.body", "changes.body.from"].flatMap((field) => {
    const test = (command: string) => `contains(github.event.${field}, '${command}')`;
    const isNeeded = has(test("/approve")) && lacks(test("/unapprove"));
    return isNeeded ? swap(test("/approve"), `${test("/approve")} ||\n${test("/unapprove")}`) : [];
  });
  return change("hear /unapprove", patches);
};

const hearUnlabeled: Upgrade = (workflow) => {
  const path = ["on", "pull_request_target", "types"];
  const [types, { has, swap }] = [listAt(workflow, path), conditionOf(workflow)];
  const old = "github.event.action != 'labeled'";
  return change(
    "hear a label being taken off",
    types.includes("labeled") && !types.includes("unlabeled") && { kind: "add", path, items: ["unlabeled"] },
    has(old) && swap(old, "!endsWith(github.event.action, 'labeled')"),
  );
};

const siftRuns: Upgrade = (workflow, settings) => {
  const { lacks, swap } = conditionOf(workflow);
  const old = "(github.event_name != 'workflow_run' || github.event.workflow_run.conclusion != 'skipped')";
  const [, indent = "", clause = ""] =
    /^( *)(\(github\.event_name != 'workflow_run'.*?head\.sha\)\)\))/ms.exec(gateWorkflow(settings)) ?? [];
  return change(
    "start no job for the end of a run that is about no pull request",
    lacks("gh-readonly-queue/") && swap(old, clause.replaceAll(`\n${indent}`, "\n")),
  );
};

const groupChecks: Upgrade = (workflow) => {
  const last = "github.event.merge_group.head_sha";
  const added = "github.event.check_run.pull_requests[0].number || github.event.check_run.head_sha || github.event.sha";
  const patches = ["plan", "report"].flatMap((mode) => {
    const { lacks, swap } = expressionAt(workflow, ["jobs", jobIdIn(workflow, mode) ?? "", "concurrency", "group"]);
    return lacks("github.event.check_run") ? swap(last, `${added} ||\n${last}`) : [];
  });
  return change("give the end of an outside check its pull request's concurrency group", patches);
};

const hearWorkflows: Upgrade = (workflow, { listensTo }) => {
  const filters = listAt(workflow, HEARD);
  const unheard = listensTo.workflows.filter((name) => !filters.some((filter) => letsThrough(filter, name)));
  return change(`hear the end of ${unheard.join(", ")}`, unheard.length > 0 && listenTo(unheard));
};

const hearOutside: Upgrade = (workflow, { listensTo: { outside } }) => {
  const { has, lacks, swap } = conditionOf(workflow);
  const unheard = outside.filter((check) => lacks(nameTest(check)));
  const names = "!contains(github.event.branches.*.name, github.event.repository.default_branch) && (";
  const next = "(github.event_name != 'issue_comment'";
  const event = (name: string, yaml: string): Patch | false =>
    outside.length > 0 && fieldOf(workflow.on, name) === undefined && { kind: "set", path: ["on", name], yaml };
  return change(
    `hear the end of ${(unheard.length > 0 ? unheard : outside).join(", ")}`,
    unheard.length > 0 &&
      (has(names)
        ? swap(names, [names, ...unheard.map((check) => `  ${nameTest(check)} ||`)].join("\n"))
        : swap(next, `${outsideChecks(unheard).outsideCondition}\n${next}`)),
    event("status", ""),
    event("check_run", "{ types: [completed] }"),
  );
};

/** A job that inherits its permissions, or has them all, is left alone. */
export const readPreviews: Upgrade = (workflow, { listensTo: { previews } }) => {
  const patches = (previews.length > 0 ? ["plan", "report", "sweep"] : []).flatMap((mode): Patch[] => {
    const path = ["jobs", jobIdIn(workflow, mode) ?? "", "permissions"];
    const given = valueAt(workflow, path);
    const isLacking = given instanceof Object && !("deployments" in given);
    return isLacking ? [{ kind: "set", path: [...path, "deployments"], yaml: "read" }] : [];
  });
  return change("read the deployments that `Preview:` names", patches);
};

const hearDeploymentRuns: Upgrade = (workflow, { listensTo: { previews } }) => {
  const { has, lacks, swap } = conditionOf(workflow);
  const queued = "startsWith(github.event.workflow_run.head_branch, 'gh-readonly-queue/') ||";
  const isNeeded = previews.length > 0 && has(queued) && lacks("'deployment_status'");
  return change(
    "hear the doorbell ring for a preview",
    isNeeded && swap(queued, `${queued}\n${previewParts(previews).deploymentRuns}`),
  );
};

/** For the doorbell. */
export const ringForPreviews: Upgrade = (workflow, { listensTo: { previews } }) => {
  const { has, lacks, swap } = conditionOf(workflow);
  const unheard = previews.filter((name) => lacks(environmentTest(name)));
  const first = "(github.event_name == 'pull_request_review' &&";
  const isDeaf = previews.length > 0 && fieldOf(workflow.on, "deployment_status") === undefined;
  return change(
    `ring for the deployments of ${(unheard.length > 0 ? unheard : previews).join(", ")}`,
    unheard.length > 0 &&
      (has(DEPLOYMENT_ENDED)
        ? swap(
            DEPLOYMENT_ENDED,
            [DEPLOYMENT_ENDED, ...unheard.map((name) => `  ${environmentTest(name)} ||`)].join("\n"),
          )
        : swap(first, `${previewParts(unheard).deploymentRings}\n${first}`)),
    isDeaf && { kind: "set", path: ["on", "deployment_status"], yaml: "" },
  );
};

const hearOwners: Upgrade = (workflow, { listensTo: { ruleFiles } }) => {
  const path = ["on", "push", "paths"];
  const heard = listAt(workflow, path);
  const items = ruleFiles.filter((file) => !heard.includes(file)).map((file) => JSON.stringify(file));
  return change("hear a change to CODEOWNERS", heard.length > 0 && items.length > 0 && { kind: "add", path, items });
};

/** A schedule that the user chose stays. */
const leaveSweeping: Upgrade = (workflow) => {
  const permission = ["jobs", jobIdIn(workflow, "report") ?? "", "permissions", "actions"];
  const path = ["on", "schedule"];
  return change(
    "leave sweeping to the sweeps' own workflows, which run less often",
    valueAt(workflow, permission) === "read" && { kind: "set", path: permission, yaml: "write" },
    JSON.stringify(valueAt(workflow, path)) === '[{"cron":"23 * * * *"}]' && { kind: "remove", path },
  );
};

export const GATE_UPGRADES = [
  hearUnapprove,
  hearUnlabeled,
  siftRuns,
  groupChecks,
  hearWorkflows,
  hearOutside,
  hearDeploymentRuns,
  readPreviews,
  hearOwners,
  leaveSweeping,
];
