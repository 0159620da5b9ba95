// The stand-in's state as GitHub's JSON, which REST replies and webhook payloads share. Required fields that mean
// nothing to us are left to `rest/fill.ts`.
import { commitsBetween } from "./git/history.ts";
import { emailOf } from "./git/objects.ts";

export const nodeId = (type, id) => `${type}_${id}`;

export function userShape(github, name) {
  const { login, id, type } = github.account(name);
  return { login, id, type, node_id: nodeId(type, id), html_url: `${github.url}/${encodeURIComponent(login)}` };
}

export function appShape({ id, slug, permissions, events }) {
  return { id, slug, name: slug, node_id: nodeId("App", id), permissions, events };
}

/** All that a workflow run says of a repository. */
function briefRepositoryShape(repository) {
  return {
    id: repository.id,
    node_id: nodeId("Repository", repository.id),
    name: repository.name,
    full_name: repository.fullName,
    owner: userShape(repository.github, repository.owner),
    private: repository.isPrivate,
    fork: Boolean(repository.parent),
    html_url: repository.url,
  };
}

export function repositoryShape(repository) {
  return {
    ...briefRepositoryShape(repository),
    visibility: repository.isPrivate ? "private" : "public",
    archived: repository.isArchived ?? false,
    default_branch: repository.defaultBranch,
    has_issues: true,
  };
}

function commonShape(issue) {
  const { github, id, number, title, body, state, labels } = issue;
  const times = { created_at: issue.createdAt, updated_at: issue.updatedAt, closed_at: issue.closedAt };
  const user = userShape(github, issue.author);
  const node_id = nodeId(issue.head ? "PullRequest" : "Issue", id);
  return { id, node_id, number, title, body: body || null, state, labels, user, html_url: issue.url, ...times };
}

export function issueShape(issue) {
  const link = issue.head && { draft: issue.draft, pull_request: { html_url: issue.url, merged_at: issue.mergedAt } };
  return { ...commonShape(issue), state_reason: issue.stateReason, comments: issue.comments.length, ...link };
}

/** As the events of reviews and their comments give it. */
export function simplePullShape(pull) {
  const side = (repository, ref, sha) => {
    const repo = repositoryShape(repository);
    return { label: `${repository.owner}:${ref}`, ref, sha, repo, user: repo.owner };
  };
  return {
    ...commonShape(pull),
    draft: pull.draft,
    merged_at: pull.mergedAt,
    head: side(pull.headRepository, pull.branch, pull.head),
    base: side(pull.repository, pull.base, pull.baseWhenPushed),
  };
}

export const eventPullShape = (pull) => ({ ...simplePullShape(pull), merged: pull.mergedAt !== null });

/** Only REST tells of a stack. */
export function pullShape(pull) {
  const stack = pull.stackBase && { base: { ref: pull.stackBase, sha: pull.repository.tip(pull.stackBase) } };
  return { ...eventPullShape(pull), stack };
}

function commentShape({ id, type, body, issue, author, url, createdAt, updatedAt }) {
  // A private member of the organisation shows as a contributor, so this says nothing about permission.
  const who = { user: userShape(issue.github, author), author_association: "CONTRIBUTOR" };
  return { id, node_id: nodeId(type, id), body, html_url: url, created_at: createdAt, updated_at: updatedAt, ...who };
}

export function issueCommentShape(comment) {
  const app = comment.issue.github.access.apps.find(({ login }) => login === comment.author);
  return { ...commentShape(comment), performed_via_github_app: app ? appShape(app) : null };
}

export function reviewCommentShape(comment) {
  const [first] = comment.inThread;
  return {
    ...commentShape(comment),
    path: comment.path,
    subject_type: "file",
    commit_id: comment.issue.head,
    original_commit_id: comment.commit,
    pull_request_review_id: comment.review.id,
    in_reply_to_id: first === comment ? undefined : first?.id,
  };
}

export function reviewShape(review) {
  const { state, commit, createdAt, body } = review;
  return {
    ...commentShape(review),
    body: body || null,
    state: state.toLowerCase(),
    commit_id: commit,
    created_at: undefined,
    submitted_at: createdAt,
  };
}

export function commitSummary({ oid, tree, message, date, author, committer }) {
  const person = (login) => ({ name: login, email: emailOf(login) });
  return { id: oid, tree_id: tree, message, timestamp: date, author: person(author), committer: person(committer) };
}

export function pushShape({ objects, url }, { ref, before, after, by, type }) {
  const created = type === "branch_creation";
  const describe = (commit) => {
    const [old, now] = [commit.parents[0] ? objects.files(commit.parents[0]) : new Map(), objects.files(commit.oid)];
    const added = [...now.keys()].filter((path) => !old.has(path));
    const removed = [...old.keys()].filter((path) => !now.has(path));
    const modified = [...now.keys()].filter((path) => old.has(path) && old.get(path).oid !== now.get(path).oid);
    return { ...commitSummary(commit), distinct: true, added, removed, modified };
  };
  const commits = created ? [] : commitsBetween(objects, before, after).map(describe);
  const flags = {
    base_ref: null,
    compare: `${url}/compare/${before}...${after}`,
    created,
    deleted: false,
    forced: type === "force_push",
  };
  return { ref, before, after, ...flags, commits, head_commit: describe(objects.get(after)), pusher: { name: by } };
}

export function statusShape(github, { id, context, state, description, target_url, by, createdAt }) {
  const times = { created_at: createdAt, updated_at: createdAt };
  return { id, context, state, description, target_url, creator: userShape(github, by), ...times };
}

/** GitHub leaves out the pull requests that come from forks. */
function pullsOn(repository, sha) {
  const repo = { id: repository.id, name: repository.name };
  return repository.pulls
    .filter((pull) => pull.state === "open" && pull.head === sha && pull.headRepository === repository)
    .map(({ id, number, branch, base, baseWhenPushed }) => {
      return { id, number, head: { ref: branch, sha, repo }, base: { ref: base, sha: baseWhenPushed, repo } };
    });
}

export const branchesAt = ({ branches }, sha) => [...branches.keys()].filter((name) => branches.get(name) === sha);

export function checkRunShape(repository, { app, suite, actions: _actions, output, ...run }) {
  const pull_requests = pullsOn(repository, run.head_sha);
  const [head_branch = null] = branchesAt(repository, run.head_sha);
  return {
    external_id: "",
    completed_at: null,
    ...run,
    node_id: nodeId("CheckRun", run.id),
    html_url: `${repository.url}/runs/${run.id}`,
    output: { title: output.title ?? null, summary: output.summary ?? null, text: output.text ?? null },
    app: appShape(app),
    check_suite: { id: suite, head_sha: run.head_sha, head_branch, app: appShape(app), pull_requests },
    pull_requests,
  };
}

export function checkSuiteShape(repository, { app, ...suite }) {
  // The description of this event lacks some that an App can listen for, such as `merge_group`.
  const brief = { ...appShape(app), events: undefined };
  const [head_branch = null] = branchesAt(repository, suite.head_sha);
  return { ...suite, head_branch, status: "completed", app: brief, pull_requests: pullsOn(repository, suite.head_sha) };
}

export function workflowShape({ id, name, path, state }) {
  return { id, name, path, state };
}

export function runShape(repository, run) {
  const { id, workflow, event, status, conclusion } = run;
  return {
    id,
    event,
    status,
    conclusion,
    name: workflow.definition["run-name"] ? run.title : workflow.name,
    display_title: run.title,
    path: workflow.path,
    workflow_id: workflow.id,
    run_number: run.number,
    run_attempt: run.attempt,
    head_sha: run.sha,
    head_branch: run.branch,
    pull_requests: pullsOn(repository, run.sha),
    actor: userShape(repository.github, run.by),
    triggering_actor: userShape(repository.github, run.triggeredBy),
    repository: briefRepositoryShape(repository),
    head_repository: briefRepositoryShape(run.headRepository),
    html_url: `${repository.url}/actions/runs/${id}`,
    created_at: run.createdAt,
    updated_at: run.updatedAt,
    run_started_at: run.startedAt,
  };
}

export function jobShape(repository, run, { id, name, status, conclusion, attempt, steps = [], ...job }) {
  const times = { created_at: job.createdAt, started_at: job.startedAt, completed_at: job.completedAt };
  const ofRun = { run_id: run.id, run_attempt: attempt, head_sha: run.sha, workflow_name: run.workflow.name };
  const html_url = `${repository.url}/actions/runs/${run.id}/job/${id}`;
  return {
    id,
    name,
    status,
    conclusion,
    steps,
    labels: job.labels ?? [],
    html_url,
    head_branch: run.branch,
    ...ofRun,
    ...times,
  };
}
