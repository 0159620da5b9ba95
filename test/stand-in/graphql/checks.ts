import { demand } from "../access.ts";
import { actorNode, identity } from "./conversation.ts";

const PASSING = ["SUCCESS", "NEUTRAL", "SKIPPED"];

function statusNode(repository, { id, context, state, description, target_url, by, createdAt }) {
  const creator = actorNode(repository.github, by);
  const fields = { context, description, createdAt, creator, targetUrl: target_url, state: state.toUpperCase() };
  return { ...identity("StatusContext", id), ...fields };
}

function workflowRunNode(repository, { id, event, attempt, number, createdAt, updatedAt, workflow }) {
  return {
    ...identity("WorkflowRun", id),
    event,
    createdAt,
    updatedAt,
    runAttempt: attempt,
    runNumber: number,
    url: `${repository.url}/actions/runs/${id}`,
    file: { path: workflow.path },
    workflow: { id: workflow.path, databaseId: workflow.id, name: workflow.name },
  };
}

function checkSuiteNode(repository, { suite, app, head_sha }) {
  const run = repository.actions.runs.find((each) => each.id === suite);
  const isOpen = () => repository.checks.latestRuns(head_sha).some((each) => each.suite === suite && !each.conclusion);
  return {
    ...identity("CheckSuite", suite),
    app: { databaseId: app.id, slug: app.slug, name: app.slug },
    status: () => run?.status.toUpperCase() ?? (isOpen() ? "IN_PROGRESS" : "COMPLETED"),
    workflowRun(_, caller) {
      if (!run) return null;
      demand(caller, repository, "actions", "read");
      return workflowRunNode(repository, run);
    },
  };
}

function checkRunNode(repository, { id, name, output, ...run }) {
  const url = `${repository.url}/runs/${id}`;
  return {
    ...identity("CheckRun", id),
    name,
    url,
    permalink: url,
    status: run.status.toUpperCase(),
    conclusion: run.conclusion?.toUpperCase(),
    title: output.title,
    summary: output.summary,
    text: output.text,
    externalId: run.external_id,
    detailsUrl: run.details_url,
    startedAt: run.started_at,
    completedAt: run.completed_at,
    checkSuite: checkSuiteNode(repository, run),
  };
}

function overallState(nodes) {
  const outcomes = nodes.map((node) => node.state ?? node.conclusion ?? "PENDING");
  if (outcomes.some((outcome) => outcome !== "PENDING" && !PASSING.includes(outcome))) return "FAILURE";
  return outcomes.includes("PENDING") ? "PENDING" : "SUCCESS";
}

/** A commit's `deployments`, `status` and `statusCheckRollup`. The last two are null while there is nothing in it. */
export function checkFields(repository, sha) {
  const statuses = (caller) => {
    demand(caller, repository, "statuses", "read");
    return repository.checks.latestStatuses(sha).map((status) => statusNode(repository, status));
  };
  return {
    status(_, caller) {
      const contexts = statuses(caller);
      const context = ({ name }) => contexts.find((each) => each.context.toLowerCase() === name.toLowerCase());
      return contexts.length === 0 ? null : { contexts, context, state: overallState(contexts) };
    },
    deployments(_, caller) {
      demand(caller, repository, "deployments", "read");
      return repository.checks.deployments
        .filter((deployment) => deployment.sha === sha)
        .map(({ environment, state, environment_url }) => ({
          environment,
          latestStatus: { state: state.toUpperCase(), environmentUrl: environment_url || null },
        }));
    },
    statusCheckRollup(_, caller) {
      const runs = repository.checks.latestRuns(sha).map((run) => checkRunNode(repository, run));
      if (runs.length > 0 || !caller.lacks) demand(caller, repository, "checks", "read");
      const contexts = [...runs.reverse(), ...statuses(caller).reverse()];
      return contexts.length === 0 ? null : { contexts, state: overallState(contexts) };
    },
  };
}
