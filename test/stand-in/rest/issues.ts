import { found, Violation } from "../refusal.ts";
import { issueCommentShape, issueShape } from "../shapes.ts";

const EITHER = ["issues", "pull_requests"];

function findIssue({ repository, needs }, number, level, role) {
  const issue = found(repository.issues.get(number));
  needs(issue.scope, level, role);
  return issue;
}

function findComment({ repository }, id) {
  return found(
    repository.issues
      .values()
      .flatMap((issue) => issue.comments)
      .find((comment) => comment.id === id),
  );
}

/** Any writer may edit or delete anyone's comment. */
export function demandOwnOrWriter({ caller, needs }, comment) {
  needs(comment.issue.scope, "write", comment.author === caller.login ? "read" : "write");
}

export function listed(issues, { state = "open", sort = "created", direction = "desc" }) {
  if (!["created", "updated"].includes(sort)) throw new Violation(`sorting by ${sort} is not modelled`);
  const sorted = issues
    .filter((issue) => state === "all" || issue.state === state)
    .sort((a, b) => a[`${sort}At`].localeCompare(b[`${sort}At`]));
  return direction === "asc" ? sorted : sorted.reverse();
}

const nameOf = (label) => label.name ?? label;

export const issues = {
  "issues/list-for-repo"({ state, sort, direction, labels, creator }, { repository, needs, page }) {
    needs(EITHER, "read");
    const wanted = labels?.split(",") ?? [];
    const matching = listed([...repository.issues.values()], { state, sort, direction })
      .filter((issue) => wanted.every((name) => issue.labels.some((label) => label.name === name)))
      .filter((issue) => creator === undefined || issue.author === creator);
    return page(matching).map(issueShape);
  },

  "issues/get": ({ issue_number }, context) => issueShape(findIssue(context, issue_number, "read")),

  "issues/create"(_, { repository, caller, body, needs }) {
    needs("issues", "write", "read");
    const details = { title: body.title, body: body.body, labels: body.labels?.map(nameOf) };
    return issueShape(repository.openIssue({ by: caller.login, ...details }));
  },

  "issues/update"({ issue_number }, context) {
    const { body, caller } = context;
    const issue = findIssue(context, issue_number, "write", "triage");
    issue.edit(body, caller.login);
    if (body.labels) {
      const wanted = body.labels.map(nameOf);
      for (const { name } of issue.labels) if (!wanted.includes(name)) issue.unlabel(name, caller.login);
      for (const name of wanted) issue.label(name, caller.login);
    }
    if (body.state === "closed") issue.close(caller.login, body.state_reason);
    if (body.state === "open") issue.reopen(caller.login);
    return issueShape(issue);
  },

  "issues/list-comments"({ issue_number }, context) {
    return context.page(findIssue(context, issue_number, "read").comments).map(issueCommentShape);
  },

  "issues/create-comment"({ issue_number }, context) {
    const issue = findIssue(context, issue_number, "write", "read");
    return issueCommentShape(issue.comment(context.body.body, context.caller.login));
  },

  "issues/update-comment"({ comment_id }, context) {
    const comment = findComment(context, comment_id);
    demandOwnOrWriter(context, comment);
    comment.edit(context.body.body, context.caller.login);
    return issueCommentShape(comment);
  },

  "issues/delete-comment"({ comment_id }, context) {
    const comment = findComment(context, comment_id);
    demandOwnOrWriter(context, comment);
    comment.delete(context.caller.login);
  },

  "issues/list-labels-for-repo"(_, { repository, needs, page }) {
    needs(EITHER, "read");
    return page([...repository.labels.values()]);
  },

  "issues/create-label"(_, { repository, body, needs }) {
    needs(EITHER, "write");
    return repository.createLabel(body);
  },

  "issues/update-label"({ name }, { repository, body, needs }) {
    needs(EITHER, "write");
    if (body.new_name) throw new Violation("renaming a label is not modelled");
    return Object.assign(found(repository.labels.get(name.toLowerCase())), body);
  },

  "issues/add-labels"({ issue_number }, context) {
    const issue = findIssue(context, issue_number, "write", "triage");
    for (const label of context.body.labels ?? context.body) issue.label(nameOf(label), context.caller.login);
    return issue.labels;
  },

  "issues/remove-label"({ issue_number, name }, context) {
    const issue = findIssue(context, issue_number, "write", "triage");
    issue.unlabel(name, context.caller.login);
    return issue.labels;
  },
};
