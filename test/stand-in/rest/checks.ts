import { found, Refusal } from "../refusal.ts";
import { checkRunShape, statusShape } from "../shapes.ts";

function demandApp({ caller, needs }) {
  if (!caller.app) throw new Refusal(403, "You must authenticate via a GitHub App.");
  needs("checks", "write");
}

const commitOf = (repository, ref) => found(repository.resolve(ref), `No commit found for SHA: ${ref}`).oid;

export const checks = {
  "repos/create-commit-status"({ sha }, { github, repository, caller, body, needs }) {
    needs("statuses", "write");
    return statusShape(github, repository.checks.addStatus(sha, body, caller.login));
  },

  "repos/list-commit-statuses-for-ref"({ ref }, { github, repository, needs, page }) {
    needs("statuses", "read");
    return page(repository.checks.statuses(commitOf(repository, ref))).map((status) => statusShape(github, status));
  },

  "checks/create"(_, context) {
    const { repository, caller, body } = context;
    demandApp(context);
    return checkRunShape(repository, repository.checks.addRun(body, caller.app));
  },

  "checks/update"({ check_run_id }, context) {
    const { repository, caller, body } = context;
    demandApp(context);
    const run = found(repository.checks.findRun(check_run_id));
    if (run.app !== caller.app) throw new Refusal(403, `Invalid app_id \`${caller.app.id}\``);
    if (run.suite !== caller.app.id)
      throw new Refusal(403, "Check runs of a job can only be updated by GitHub Actions.");
    return checkRunShape(repository, repository.checks.updateRun(run, body));
  },

  "checks/list-for-ref"({ ref, filter, check_name, app_id, status }, { repository, needs, page }) {
    needs("checks", "read");
    const sha = commitOf(repository, ref);
    const runs = (filter === "all" ? repository.checks.runs(sha) : repository.checks.latestRuns(sha))
      .filter((run) => check_name === undefined || run.name === check_name)
      .filter((run) => app_id === undefined || run.app.id === app_id)
      .filter((run) => status === undefined || run.status === status);
    return { total_count: runs.length, check_runs: page(runs).map((run) => checkRunShape(repository, run)) };
  },
};
