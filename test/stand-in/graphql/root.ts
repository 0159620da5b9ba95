import { canSee, demand } from "../access.ts";
import { budgetOf } from "../rate-limit.ts";
import { found, Refusal } from "../refusal.ts";
import { nodeId } from "../shapes.ts";
import { actorNode, commentNode, threadNodes, userNode } from "./conversation.ts";
import { issueNode, pullNode, repositoryNode } from "./repository.ts";

function findNode(github, caller, id) {
  const issues = github.repositories
    .values()
    .filter((repository) => canSee(caller, repository))
    .flatMap((repository) => repository.issues.values());
  for (const issue of issues) {
    if (id === nodeId(issue.head ? "PullRequest" : "Issue", issue.id)) return { issue };
    const comments = [issue.comments, issue.reviewComments ?? [], issue.reviews ?? []].flat();
    const comment = comments.find((each) => id === nodeId(each.type, each.id));
    if (comment) return { issue, comment };
    const thread = issue.reviewComments?.find(
      (each) => id === nodeId("PullRequestReviewThread", each.thread.id),
    )?.thread;
    if (thread) return { issue, thread };
  }
  throw new Refusal(404, `Could not resolve to a node with the global id of '${id}'`);
}

export function root(github, caller) {
  const setDraft =
    (draft) =>
    ({ input }) => {
      const { issue: pull } = findNode(github, caller, input.pullRequestId);
      demand(caller, pull.repository, "pull_requests", "write", pull.author === caller.login ? "read" : "write");
      pull.setDraft(draft, caller.login);
      return { clientMutationId: input.clientMutationId, pullRequest: pullNode(pull) };
    };

  function node({ id }) {
    const { issue, comment, thread } = findNode(github, caller, id);
    demand(caller, issue.repository, issue.scope, "read");
    if (comment) return commentNode(comment);
    if (thread) return threadNodes(issue).find((each) => each.id === id);
    return issue.head ? pullNode(issue) : issueNode(issue);
  }

  return {
    // Here, and nowhere else in GraphQL, a bot's login keeps its "[bot]".
    viewer: () => (github.quirks.bareViewer ? actorNode : userNode)(github, caller.login),

    rateLimit() {
      const { reset, ...rate } = budgetOf(github, caller, "graphql").rate;
      return { ...rate, cost: 1, resetAt: new Date(reset * 1000).toISOString() };
    },

    repository({ owner, name }) {
      const repository = github.repository(`${owner}/${name}`);
      const message = `Could not resolve to a Repository with the name '${owner}/${name}'.`;
      return repositoryNode(found(canSee(caller, repository) ? repository : undefined, message));
    },

    node,
    nodes: ({ ids }) => ids.map((id) => node({ id })),

    addReaction({ input }) {
      const { issue, comment } = findNode(github, caller, input.subjectId);
      demand(caller, issue.repository, issue.scope, "write", "read");
      if (github.quirks.refusesReactions) throw new Refusal(403, "Resource not accessible by integration");
      comment.react(input.content, caller.login);
      const { clientMutationId, content } = input;
      return { clientMutationId, reaction: { content }, subject: commentNode(comment) };
    },

    markPullRequestReadyForReview: setDraft(false),
    convertPullRequestToDraft: setDraft(true),
  };
}
