import { isStartedBy, occasions } from "../world/runner/triggers.ts";
import { act, builtAction } from "./act.ts";

/**
 * Hands every run of the team's `ci.yml` to real act, and leaves the gate's own workflows to the runner stand-in, which
 * goes first. act cannot run a part of a workflow again, so a rerun repeats it all. Returns the runs.
 */
export function runCiInAct(world, repository) {
  const action = builtAction();
  const { runner } = world;
  const { actions } = repository;
  const [receive, step] = [runner.receive.bind(runner), runner.step.bind(runner)];
  const runs = [];
  const due = [];

  runner.receive = (event) => {
    for (const occasion of occasions(repository, event)) {
      const { source, sha, branch } = occasion;
      const workflow = actions.workflow("ci.yml", source);
      if (!isStartedBy(workflow, occasion, repository, event.payload)) continue;
      runs.push(actions.addRun({ workflow, event: occasion.event, cause: event, sha, branch, source, by: "author" }));
      due.push(runs.at(-1));
    }
    actions.disabled.add("ci.yml");
    receive(event);
    actions.disabled.delete("ci.yml");
  };
  runner.rerun = (run, _which, by) => {
    actions.reattempt(run, by);
    due.push(run);
  };
  runner.step = async () => {
    if (await step()) return true;
    const run = due.shift();
    if (run) await act(repository, run, { action, source: run.source });
    return Boolean(run);
  };
  return runs;
}

/** How each job of a run's last attempt ended, by act's word. */
export const endsOf = ({ jobs, attempt }) =>
  Object.fromEntries(jobs.filter((job) => job.attempt === attempt).map(({ name, conclusion }) => [name, conclusion]));
