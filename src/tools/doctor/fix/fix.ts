// `doctor --fix`: the steps that are left once the files are merged.

import { describeProblem, UserError } from "../../../base/problem.ts";
import type { GitHub } from "../../../github/api/client.ts";
import { batched } from "../../../github/api/graphql.ts";
import { remoteTree } from "../../../github/read/remote-tree.ts";
import { GitHubError } from "../../../sync/host/errors.ts";
import { needsPolicy } from "../checks/repository.ts";
import { checkWorkflows } from "../checks/workflow.ts";
import { runOnce } from "./first-run.ts";
import { allowTriggers } from "./policy.ts";
import { requireCheck } from "./require-check.ts";
import type { Place, Step } from "./step.ts";

export interface Outcome {
  text: string;
  command: string | null;
  /** `left` is for a person. `waiting` comes after a step that is not done. */
  result: "done" | "declined" | "left" | "waiting";
  reason: string | null;
}

export interface Person {
  confirm(step: Step): Promise<boolean>;
  tell(outcome: Outcome): void;
}

const NO_CYCLES = "There are no cycles, so every pull request would be green. See that git does not ignore them.";

/** A step in place of the place, if the default branch's gate could not work. */
async function readPlace(github: GitHub): Promise<Place | Step> {
  const { data } = await github.api.rest.repos.get(github.repo);
  const main = data.default_branch;
  const tree = remoteTree(github, batched(github), `refs/heads/${main}`);
  const rules = await tree.readRules();
  const { setup, findings } = await checkWorkflows(tree, rules);
  const [fault] = [
    ...findings.filter(({ status }) => status === "stuck").map(({ message }) => message),
    ...rules.errors.map(describeProblem),
    ...(rules.cycles.length === 0 ? [NO_CYCLES] : []),
  ];
  if (setup && !fault) return { github, main, setup, rules, needsPolicy: needsPolicy(github, setup, data.private) };
  return { text: `Merge a gate that works into ${main}, and run this again. On ${main}: ${fault}` };
}

async function attempt(step: Step, person: Person): Promise<Pick<Outcome, "result" | "reason">> {
  if (!step.take) return { result: "left", reason: null };
  if (!(await person.confirm(step))) return { result: "declined", reason: null };
  try {
    await step.take();
    return { result: "done", reason: null };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const isRefused = error instanceof GitHubError && [403, 404, 422].includes(error.status);
    return { result: "left", reason: isRefused ? `${error.said} Have an admin run this command.` : error.message };
  }
}

/** In this order, and no further than the first step that is not done. The rest are still listed. */
export async function fix(github: GitHub, person: Person): Promise<Outcome[]> {
  const place = await readPlace(github);
  const steps =
    "setup" in place ? [await allowTriggers(place), await runOnce(place), await requireCheck(place)].flat() : [place];
  const outcomes: Outcome[] = [];
  for (const step of steps) {
    const isHeld = outcomes.some(({ result }) => result !== "done");
    const end = isHeld ? ({ result: "waiting", reason: null } as const) : await attempt(step, person);
    const outcome = { text: step.text, command: step.command ?? null, ...end };
    outcomes.push(outcome);
    person.tell(outcome);
  }
  return outcomes;
}
