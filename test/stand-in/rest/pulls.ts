import { found, invalid, Refusal, Violation } from "../refusal.ts";
import { pullShape, reviewCommentShape, userShape } from "../shapes.ts";
import { commitShape } from "./git.ts";
import { demandOwnOrWriter, listed } from "./issues.ts";

function findPull({ repository, needs }, number, level, role) {
  needs("pull_requests", level, role);
  return found(repository.pulls.find((pull) => pull.number === number));
}

function findComment(pulls, id) {
  return found(pulls.flatMap((pull) => pull.reviewComments).find((comment) => comment.id === id));
}

const isTeam = (name) => name.includes("/");
const teamShape = (name) => ({ slug: name.split("/")[1] });
const requestedOf = ({ github, requestedReviewers }) => ({
  users: requestedReviewers.filter((name) => !isTeam(name)).map((name) => userShape(github, name)),
  teams: requestedReviewers.filter(isTeam).map(teamShape),
});

export const pulls = {
  "pulls/list"({ state, base, head, sort, direction }, { repository, needs, page }) {
    needs("pull_requests", "read");
    const matching = listed(repository.pulls, { state, sort, direction })
      .filter((pull) => base === undefined || pull.base === base)
      .filter((pull) => head === undefined || `${pull.headRepository.owner}:${pull.branch}` === head);
    return page(matching).map(pullShape);
  },

  "pulls/get"({ pull_number }, context) {
    const pull = findPull(context, pull_number, "read");
    if (/\b(diff|patch)\b/.test(context.accept)) throw new Violation("the diff media type is not modelled");
    return { ...pullShape(pull), changed_files: pull.files.length, commits: pull.commits.length };
  },

  "pulls/list-files"({ pull_number }, context) {
    return context.page(findPull(context, pull_number, "read").files.slice(0, context.github.limits.files));
  },

  "pulls/list-commits"({ pull_number }, context) {
    const commits = findPull(context, pull_number, "read").commits.slice(0, 250);
    return context.page(commits).map((commit) => commitShape(context.github, commit));
  },

  "repos/list-pull-requests-associated-with-commit"({ commit_sha }, { repository, needs, page }) {
    needs("pull_requests", "read");
    return page(pullsWith(repository, commit_sha)).map(pullShape);
  },

  "pulls/list-review-comments"({ pull_number }, context) {
    return context.page(findPull(context, pull_number, "read").reviewComments).map(reviewCommentShape);
  },

  "pulls/create-review-comment"({ pull_number }, context) {
    const { body, caller } = context;
    const pull = findPull(context, pull_number, "write", "read");
    if (body.in_reply_to)
      return reviewCommentShape(findComment([pull], body.in_reply_to).reply(body.body, caller.login));
    if (body.subject_type !== "file") throw new Violation("comments on a line are not modelled");
    if (!pull.commits.some(({ oid }) => oid === body.commit_id)) {
      throw invalid("PullRequestReviewComment", "commit_id", "commit_id is not part of the pull request");
    }
    if (pull.files.findIndex((file) => file.filename === body.path) >= context.github.limits.files) {
      throw invalid("PullRequestReviewComment", "pull_request_review_thread.path", "diff too large");
    }
    return reviewCommentShape(pull.commentOnFile(body.path, body.body, caller.login));
  },

  "pulls/create-reply-for-review-comment"({ pull_number, comment_id }, context) {
    const comment = findComment([findPull(context, pull_number, "write", "read")], comment_id);
    if (comment.inThread[0] !== comment) throw new Refusal(422, "Replies to replies are not supported.");
    return reviewCommentShape(comment.reply(context.body.body, context.caller.login));
  },

  "pulls/update-review-comment"({ comment_id }, context) {
    const comment = findComment(context.repository.pulls, comment_id);
    demandOwnOrWriter(context, comment);
    comment.edit(context.body.body, context.caller.login);
    return reviewCommentShape(comment);
  },

  "pulls/delete-review-comment"({ comment_id }, context) {
    const comment = findComment(context.repository.pulls, comment_id);
    demandOwnOrWriter(context, comment);
    comment.delete(context.caller.login);
  },

  "pulls/request-reviewers"({ pull_number }, context) {
    const pull = findPull(context, pull_number, "write");
    const { reviewers = [], team_reviewers = [] } = context.body;
    if (reviewers.includes(pull.author)) throw new Refusal(422, "Review cannot be requested from pull request author.");
    if (reviewers.some((login) => pull.repository.roleOf(login) === "none")) {
      throw new Refusal(422, "Reviews may only be requested from collaborators.");
    }
    const { github, caller, repository } = context;
    const teams = team_reviewers.map((slug) => `${repository.owner}/${slug}`);
    const seesTeams = !caller.permissions || caller.permissions.members;
    if (teams.some((team) => !seesTeams || !github.teams.has(team)))
      throw new Refusal(422, "Could not resolve to a node with the global id of the team.");
    for (const name of [...reviewers.map((name) => github.account(name).login), ...teams])
      pull.requestReview(name, caller.login);
    const { users, teams: requested_teams } = requestedOf(pull);
    return { ...pullShape(pull), requested_reviewers: users, requested_teams };
  },

  "pulls/list-requested-reviewers": ({ pull_number }, context) => requestedOf(findPull(context, pull_number, "read")),

  /** Only a pull request's review requests are modelled. */
  "issues/list-events"({ issue_number }, context) {
    const { github, timeline } = findPull(context, issue_number, "read");
    const requests = timeline.filter(({ type }) => type === "ReviewRequestedEvent");
    return context.page(requests).map(({ id, actor, name, createdAt }) => ({
      id,
      event: "review_requested",
      created_at: createdAt,
      actor: userShape(github, actor),
      review_requester: userShape(github, actor),
      ...(isTeam(name) ? { requested_team: teamShape(name) } : { requested_reviewer: userShape(github, name) }),
    }));
  },
};

/** A fork's pull requests are found only by asking the fork, never the repository that they are for. */
export function pullsWith(repository, sha) {
  const pulls = (repository.parent ?? repository).pulls.filter((pull) => pull.headRepository === repository);
  return pulls.filter((pull) => pull.commits.some(({ oid }) => oid === sha));
}
