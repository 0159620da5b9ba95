import { demand } from "../access.ts";
import { emailOf, WEB_FLOW } from "../git/objects.ts";
import { found, Refusal, Violation } from "../refusal.ts";
import { lookUp } from "../rest/git.ts";
import { pullsWith } from "../rest/pulls.ts";
import { checkFields } from "./checks.ts";
import * as conversation from "./conversation.ts";

const { actorNode, commentNode, identity, labelNode } = conversation;

const stateOf = (issue) => (issue.mergedAt ? "MERGED" : issue.state.toUpperCase());

/** Wraps a field that a token may read only with `scope`. */
function guarded(repository, scope, resolve) {
  return (args, caller) => {
    demand(caller, repository, scope, "read");
    return resolve(args, caller);
  };
}

function listed(issues, { states, labels, orderBy = { field: "CREATED_AT", direction: "ASC" } }) {
  const key = { CREATED_AT: "createdAt", UPDATED_AT: "updatedAt" }[orderBy.field];
  if (!key) throw new Violation(`ordering by ${orderBy.field} is not modelled`);
  const sorted = issues
    .filter((issue) => !states || states.includes(stateOf(issue)))
    .filter((issue) => !labels || issue.labels.some(({ name }) => labels.includes(name)))
    .sort((a, b) => a[key].localeCompare(b[key]));
  return orderBy.direction === "ASC" ? sorted : sorted.reverse();
}

function pullNodes(pulls, args) {
  const { headRefName, baseRefName } = args;
  return listed(pulls, args)
    .filter((pull) => (headRefName ?? pull.branch) === pull.branch && (baseRefName ?? pull.base) === pull.base)
    .map(pullNode);
}

export function repositoryNode(repository) {
  const { github, name, url, isPrivate } = repository;
  const issues = () => [...repository.issues.values()].filter((issue) => !issue.head);
  const numbered = (list, number, type) => {
    const match = list.find((issue) => issue.number === number);
    return found(match, `Could not resolve to ${type} with the number of ${number}.`);
  };
  return {
    ...identity("Repository", repository.id),
    name,
    url,
    isPrivate,
    isArchived: repository.isArchived ?? false,
    isFork: Boolean(repository.parent),
    hasIssuesEnabled: true,
    nameWithOwner: repository.fullName,
    owner: () => actorNode(github, repository.owner),
    viewerPermission: (_, caller) => (caller.app ? null : repository.roleOf(caller.login).toUpperCase()),
    defaultBranchRef: refField(repository, () => repository.defaultBranch),
    ref: refField(repository, ({ qualifiedName }) => qualifiedName.replace(/^refs\/heads\//, "")),
    object: guarded(repository, "contents", ({ oid, expression }) => {
      return objectNode(repository, oid ? repository.objects.get(oid) : lookUp(repository, expression));
    }),
    label: (args) => [repository.labels.get(args.name.toLowerCase()) ?? []].flat().map(labelNode)[0],
    labels: ({ query = "" }) => [...repository.labels.values()].filter((l) => l.name.includes(query)).map(labelNode),
    refs: guarded(repository, "contents", ({ refPrefix }) =>
      [...repository.branches]
        .filter(([name]) => `refs/heads/${name}`.startsWith(refPrefix))
        .map(([name, oid]) => ({
          name: `refs/heads/${name}`.slice(refPrefix.length),
          target: () => objectNode(repository, repository.objects.get(oid)),
        }))
        .sort((a, b) => a.name.localeCompare(b.name)),
    ),
    mergeQueue({ branch = repository.defaultBranch }) {
      if (github.quirks.refusesQueue) throw new Refusal(403, "Resource not accessible by integration");
      return queueNode(repository, branch);
    },
    pullRequests: guarded(repository, "pull_requests", (args) => pullNodes(repository.pulls, args)),
    pullRequest: guarded(repository, "pull_requests", ({ number }) => {
      return pullNode(numbered(repository.readPulls(), number, "a PullRequest"));
    }),
    issues: guarded(repository, "issues", (args) => listed(issues(), args).map(issueNode)),
    issue: guarded(repository, "issues", ({ number }) => issueNode(numbered(issues(), number, "an Issue"))),
  };
}

function refField(repository, branchOf) {
  return guarded(repository, "contents", (args) => {
    const name = branchOf(args);
    const commit = repository.objects.get(repository.tip(name));
    const target = () => objectNode(repository, commit);
    return commit && { name, prefix: "refs/heads/", target, ...ruleFields(repository.settings, name) };
  });
}

function ruleFields({ rules, protection }, branch) {
  const requiresConversationResolution = protection[branch]?.required_conversation_resolution?.enabled ?? false;
  return {
    refUpdateRule: protection[branch] && { requiresConversationResolution },
    rules: (rules[branch] ?? []).map(({ type, parameters }) => ({
      parameters:
        type === "pull_request"
          ? {
              __typename: "PullRequestParameters",
              requiredReviewThreadResolution: parameters.required_review_thread_resolution,
            }
          : null,
    })),
  };
}

function queueNode(repository, branch) {
  const commitNode = (oid) => objectNode(repository, repository.objects.get(oid));
  const entries = repository.mergeQueue.on(branch).map(({ id, pull, base, head, by, enqueuedAt }, index) => ({
    ...identity("MergeQueueEntry", id),
    position: index + 1,
    state: "AWAITING_CHECKS",
    enqueuedAt,
    enqueuer: actorNode(repository.github, by),
    baseCommit: () => commitNode(base),
    headCommit: () => commitNode(head),
    pullRequest: () => pullNode(pull),
    pull,
  }));
  return entries.length === 0 ? null : { entries };
}

export function issueNode(issue) {
  const { id, github, repository, number, title, closedAt } = issue;
  return {
    ...identity("Issue", id),
    ...conversation.writingFields(github, issue),
    number,
    title,
    closedAt,
    closed: issue.state === "closed",
    state: stateOf(issue),
    stateReason: issue.stateReason?.toUpperCase(),
    repository: () => repositoryNode(repository),
    labels: () => issue.labels.map(labelNode),
    comments: () => issue.comments.map(commentNode),
    timelineItems: (args) => conversation.timelineNodes(issue, args),
  };
}

export function pullNode(pull) {
  const { repository, headRepository, stackBase } = pull;
  const queue = () => queueNode(repository, pull.base);
  const entry = () => queue()?.entries.find((each) => each.pull === pull);
  const total = (kind) => () => pull.files.reduce((sum, file) => sum + file[kind], 0);
  return {
    ...issueNode(pull),
    ...identity("PullRequest", pull.id),
    isDraft: pull.draft,
    // Rules are not enforced here, so a story must say what GitHub would make of them.
    mergeStateStatus: pull.mergeState ?? "UNKNOWN",
    merged: pull.mergedAt !== null,
    mergedAt: pull.mergedAt,
    mergeCommit: () => pull.mergedAs && objectNode(pull.repository, pull.repository.objects.get(pull.mergedAs)),
    headRefOid: pull.head,
    headRefName: pull.branch,
    headRef: refField(headRepository, () => pull.branch),
    headRepository: () => repositoryNode(headRepository),
    headRepositoryOwner: () => actorNode(pull.github, headRepository.owner),
    isCrossRepository: headRepository !== repository,
    baseRefName: pull.base,
    baseRefOid: pull.baseWhenPushed,
    baseRef: refField(repository, () => pull.base),
    stack: stackBase && { baseRefName: stackBase },
    isInMergeQueue: () => entry() !== undefined,
    mergeQueue: queue,
    mergeQueueEntry: entry,
    changedFiles: () => pull.files.length,
    additions: total("additions"),
    deletions: total("deletions"),
    reviews: ({ states }) => pull.reviews.filter(({ state }) => !states || states.includes(state)).map(commentNode),
    reviewThreads: () => conversation.threadNodes(pull),
    statusCheckRollup: (args, caller) => checkFields(repository, pull.head).statusCheckRollup(args, caller),
    commits: guarded(repository, "contents", () => {
      return pull.commits.slice(0, 250).map((commit) => ({ commit: () => objectNode(repository, commit) }));
    }),
  };
}

function objectNode(repository, object) {
  if (!object) return null;
  const common = { oid: object.oid, abbreviatedOid: object.oid.slice(0, 7) };
  if (object.type === "commit") return { __typename: "Commit", ...common, ...commitFields(repository, object) };
  if (object.type === "blob") return { __typename: "Blob", ...common, ...blobFields(repository, object) };
  const entries = () =>
    object.entries.map(({ name, type, mode, oid }) => {
      const target = repository.objects.get(oid);
      const size = target?.bytes?.length ?? 0;
      return { name, type, oid, size, mode: Number.parseInt(mode, 8), object: () => objectNode(repository, target) };
    });
  return { __typename: "Tree", ...common, entries };
}

function blobFields({ github }, { bytes }) {
  const isBinary = bytes.subarray(0, 8000).includes(0);
  const text = () => (isBinary ? null : bytes.subarray(0, github.limits.blobText).toString());
  return { isBinary, text, byteSize: bytes.length, isTruncated: bytes.length > github.limits.blobText };
}

function commitFields(repository, { oid, tree, parents, author, committer, message, date }) {
  const { github, objects } = repository;
  const signer = (login) => {
    const user = login === WEB_FLOW ? null : conversation.userNode(github, login);
    return { name: user ? login : "GitHub", email: emailOf(login), date, user };
  };
  const coAuthors = message.matchAll(/^Co-authored-by: .*<(.+)@example\.com>$/gim).map(([, login]) => login);
  const authors = [author, ...coAuthors];
  return {
    ...checkFields(repository, oid),
    repository: () => repositoryNode(repository),
    message,
    messageHeadline: message.split("\n")[0],
    committedDate: date,
    authoredDate: date,
    committedViaWeb: committer === WEB_FLOW,
    author: () => signer(author),
    authors: () => authors.map(signer),
    committer: () => signer(committer),
    tree: () => objectNode(repository, objects.get(tree)),
    parents: () => parents.map((parent) => objectNode(repository, objects.get(parent))),
    history: ({ path }) => changesTo(objects, oid, path).map((commit) => objectNode(repository, commit)),
    associatedPullRequests: guarded(repository, "pull_requests", (args) => pullNodes(pullsWith(repository, oid), args)),
  };
}

/** The commits that changed `path`, newest first. Like git, it follows the parent that a merge took the file from. */
function changesTo(objects, oid, path) {
  const commit = objects.get(oid);
  if (!commit) return [];
  const same = commit.parents.find((parent) => objects.at(parent, path)?.oid === objects.at(oid, path)?.oid);
  return same ? changesTo(objects, same, path) : [commit, ...changesTo(objects, commit.parents[0], path)];
}
