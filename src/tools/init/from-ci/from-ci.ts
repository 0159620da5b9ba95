// `init --from-ci`: reads the CI, and plans its files in memory. `setUp` writes them with its own.

import { isUtf8 } from "node:buffer";
import { listed } from "../../../base/text.ts";
import { diskTree } from "../../../change/local-trees.ts";
import { actionInUse } from "../installed.ts";
import { hearingOf, listenTo } from "../listening.ts";
import { applyPatch } from "../patch.ts";
import { checkOptions, type SetUpOptions } from "../set-up.ts";
import { GATE_WORKFLOW } from "../workflows.ts";
import { filterOn, pullEventOf } from "./job-reach.ts";
import { isLeftToSelection, type Planned, planCycles } from "./plan-cycles.ts";
import { isSeveral, planRewrites, type Selectable, sortJobs } from "./plan-wiring.ts";
import { type Ci, readCi } from "./read-ci.ts";
import { type SelectSettings, selectJob } from "./select-job.ts";
import { selects } from "./survey.ts";
import { linesByHand, wireWorkflow } from "./wire-workflow.ts";
import { at, textAt, type Workflow } from "./workflow.ts";

export interface Wired {
  /** The jobs that the workflow now leaves out when their cycles are not selected. */
  mayLeaveOut: string[];
  notes: string[];
  /** For a workflow that could not be edited safely. */
  byHand?: string[];
}

const READ_THE_DIFF = {
  text: 'Read the changes to your workflows. In each new cycle, sharpen "When:", and add a "Local:" command if a developer can run the check.',
  command: "git diff .github/workflows",
};

const RUNS_TWICE =
  'It also runs for a push to any branch, where every job runs. To save them, give "push:" a "branches:" with your default branch.';

const hasFilter = (push: unknown) => ["branches", "tags", "tags-ignore"].some((key) => at(push, key));

const groupsOf = <T, K>(items: T[], keyOf: (item: T) => K): [K, T[]][] =>
  [...new Set(items.map(keyOf))].map((key) => [key, items.filter((item) => keyOf(item) === key)]);

function wire(workflow: Workflow, own: Planned[], ci: Ci, settings: SelectSettings): Wired & { text?: string } {
  const left = (...notes: string[]) => ({ mayLeaveOut: [], notes });
  if (workflow.jobs.some(selects)) return left("It has a select step already, so it is left as it is.");
  const selectable: Selectable = new Map(
    own.filter(isLeftToSelection).map(({ finding, cycles }) => [finding.job, cycles.map(({ id }) => id)]),
  );
  if (selectable.size === 0 || pullEventOf(workflow) !== "pull_request") return left();
  const { free, kept } = sortJobs(workflow, ci.findings, selectable, ci.workflows);
  const notes = groupsOf(kept, ({ why }) => why).map(
    ([why, jobs]) =>
      `Selection never leaves out ${listed(
        jobs.map(({ job }) => job.id),
        "or",
        9,
      )}: ${why}.`,
  );
  if (free.length === 0) return left(...notes);
  if (!isSeveral(free)) return left(...notes, "It is left as it is: a select job would cost a job to save one.");

  const ids = workflow.jobs.map(({ id }) => id.toLowerCase());
  let id = "cycles";
  while (ids.includes(id)) id = `select-${id}`;
  const wiring = { id, lines: selectJob(workflow, settings), rewrites: planRewrites(workflow, free, selectable, id) };
  const result = wireWorkflow(workflow, wiring);
  if (workflow.on.has("push") && !hasFilter(workflow.on.get("push"))) notes.push(RUNS_TWICE);
  if ("text" in result) return { mayLeaveOut: free.map((job) => job.id), notes, text: result.text };
  return {
    ...left(...notes, `It is left as it is, and every job runs. ${result.reason}`),
    byHand: linesByHand(wiring),
  };
}

export type FromCi = Awaited<ReturnType<typeof fromCi>>;

export async function fromCi(root: string, options: SetUpOptions) {
  const { runsOn } = checkOptions(options);
  const tree = diskTree(root);
  const ci = await readCi(root);
  const action = options.action ?? (await actionInUse(tree));
  const planned = await planCycles(ci, tree);
  const files = new Map(
    planned.flatMap(({ cycles, isNew }) => (isNew ? cycles.map(({ file, text }) => [file, text]) : [])),
  );

  const workflows = groupsOf(planned, ({ finding }) => finding.workflow).map(([workflow, own]) => {
    const { text, ...wired } = wire(workflow, own, ci, { action, runsOn, ghes: options.ghes });
    if (text) files.set(workflow.file, text);
    const jobs = own.map(({ finding, cycles, reason }) => ({
      job: finding.job.id,
      cycles: cycles.map(({ id }) => id),
      reason,
    }));
    return { file: workflow.file, jobs, ...wired };
  });

  const named = [...new Set(planned.flatMap(({ finding, cycles }) => (cycles.length > 0 ? finding.workflow : [])))];
  const warnings = [...ci.unreadable];
  const gate = await tree.read(GATE_WORKFLOW);
  if (gate) {
    const source = isUtf8(gate) ? Buffer.from(gate).toString() : "";
    const hears = hearingOf(source).workflow;
    const unheard = [...new Set(named.map(({ name }) => name))].filter((name) => !hears(name));
    const text = unheard.length > 0 && applyPatch(source, listenTo(unheard));
    if (text) files.set(GATE_WORKFLOW, text);
    else if (unheard.length > 0)
      warnings.push(
        `Add ${JSON.stringify(unheard)} to "workflows:" under "workflow_run:" in ${GATE_WORKFLOW}, so that it hears their checks end.`,
      );
  }
  for (const { finding, cycles, isNew } of planned)
    if (isNew && cycles[0] && textAt(finding.job.data, "continue-on-error").includes("${{"))
      warnings.push(
        `${cycles[0].file} has "Required: no", since ${finding.job.id} is sometimes allowed to fail. So no failure of that job blocks the gate. Name the legs that must pass with "Check:" in a required cycle, and until then keep the checks that your branch requires.`,
      );
  const narrow = named.filter((workflow) => !/^\*{0,2}$/.test(filterOn(workflow, "branches").join()));
  if (narrow.length > 0)
    warnings.push(
      `${listed(narrow.map(({ file }) => file.replace(/.*\//, "")))}: "branches:" keeps some pull requests from starting these jobs, and their cycles would wait. Require the check only on branches that they run for, such as ${ci.repository.defaultBranch}.`,
    );

  return { workflows, files, warnings, steps: files.size > 0 ? [READ_THE_DIFF] : [] };
}
