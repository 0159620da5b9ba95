import { atLeast } from "../access.ts";
import { found, Refusal } from "../refusal.ts";
import { repositoryShape, userShape } from "../shapes.ts";

const COARSE = { maintain: "write", triage: "read" };

function permissionsOf(role) {
  const least = { admin: "admin", maintain: "maintain", push: "write", triage: "triage", pull: "read" };
  return Object.fromEntries(Object.entries(least).map(([name, needed]) => [name, atLeast(role, needed)]));
}

function listSecrets(kind) {
  return (_, { repository, needs, page }) => {
    needs("secrets", "read");
    const names = Object.keys(repository.settings[kind]);
    return { total_count: names.length, secrets: page(names).map((name) => ({ name })) };
  };
}

function policiesOf({ repository, needs }) {
  needs("administration", "read");
  const common = { target: "actions", source_type: "Repository", source: repository.fullName };
  return repository.settings.policies.map((policy, index) => ({ id: index + 1, ...common, ...policy }));
}

function protectionOf({ repository, needs }, branch) {
  needs("administration", "read");
  found(repository.tip(branch), "Branch not found");
  return found(repository.settings.protection[branch], "Branch not protected");
}

function membersOf({ github, caller }, org, slug) {
  // GITHUB_TOKEN can never have Members: read.
  if (caller.app && !(caller.permissions.members && caller.installation?.owner === org)) {
    throw new Refusal(403, "Resource not accessible by integration");
  }
  return found(github.teams.get(`${org}/${slug}`));
}

export const settings = {
  "repos/get"(_, { repository, caller }) {
    const permissions = permissionsOf(caller.app ? "none" : repository.roleOf(caller.login));
    return { ...repositoryShape(repository), permissions };
  },

  "repos/get-collaborator-permission-level"({ username }, { github, repository, caller }) {
    if (caller.app ? !caller.reaches(repository) : !atLeast(repository.roleOf(caller.login), "write")) {
      throw new Refusal(403, "Must have push access to view collaborator permission.");
    }
    const account = found(github.findAccount(username), `${username} is not a user`);
    const role = account.type === "Bot" ? "none" : repository.roleOf(username);
    const role_name = role === "none" ? "" : (repository.settings.customRoles?.[username] ?? role);
    const user = { ...userShape(github, username), role_name, permissions: permissionsOf(role) };
    return { permission: COARSE[role] ?? role, role_name, user };
  },

  "teams/get-by-name"({ org, team_slug }, context) {
    return { slug: team_slug, name: team_slug, members_count: membersOf(context, org, team_slug).length };
  },

  "teams/get-membership-for-user-in-org"({ org, team_slug, username }, context) {
    const members = membersOf(context, org, team_slug);
    found(members.find((login) => login.toLowerCase() === username.toLowerCase()));
    return { role: "member", state: "active" };
  },

  "repos/get-branch-rules": ({ branch }, { repository, page }) => page(repository.settings.rules[branch] ?? []),

  "repos/get-branch"({ branch }, { repository, needs }) {
    needs("contents", "read");
    const sha = found(repository.tip(branch), "Branch not found");
    const { required_status_checks } = repository.settings.protection[branch] ?? {};
    const enabled = branch in repository.settings.protection;
    return { name: branch, commit: { sha }, protected: enabled, protection: { enabled, required_status_checks } };
  },

  "repos/get-branch-protection": ({ branch }, context) => protectionOf(context, branch),

  "repos/get-status-checks-protection"({ branch }, context) {
    return found(protectionOf(context, branch).required_status_checks, "Required status checks not enabled");
  },

  "actions/get-repo-actions-policies"({ has_parents: _inheritsNone }, context) {
    const policies = policiesOf(context);
    return { total_count: policies.length, policies: context.page(policies) };
  },

  "actions/get-repo-actions-policy": ({ policy_id }, context) => found(policiesOf(context)[policy_id - 1]),

  "actions/create-repo-actions-policy"(_, context) {
    context.needs("administration", "write");
    context.repository.settings.policies.push(context.body);
    return policiesOf(context).at(-1);
  },

  /** Only for branches that are named outright. */
  "repos/create-repo-ruleset"(_, { github, repository, body, needs }) {
    needs("administration", "write");
    const { rules } = repository.settings;
    for (const branch of body.conditions.ref_name.include.map((ref) => ref.replace("refs/heads/", "")))
      if (body.enforcement === "active") rules[branch] = [...(rules[branch] ?? []), ...body.rules];
    return { id: github.nextId(), source: repository.fullName, ...body };
  },

  "actions/list-repo-secrets": listSecrets("secrets"),
  "actions/list-repo-organization-secrets": listSecrets("organizationSecrets"),
};
