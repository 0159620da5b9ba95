import { budgetOf } from "../rate-limit.ts";
import { found, Refusal } from "../refusal.ts";
import { appShape, repositoryShape, userShape } from "../shapes.ts";

function installationsOf({ github, caller }) {
  if (!caller.isJwt) throw new Refusal(401, "A JSON web token could not be decoded");
  return github.access.installations.filter((installation) => installation.app === caller.app);
}

function installationShape(github, { id, app, owner, suspendedAt = null }) {
  const account = userShape(github, owner);
  const ofApp = { app_id: app.id, app_slug: app.slug, permissions: app.permissions, events: app.events };
  return { id, account, target_id: account.id, target_type: account.type, suspended_at: suspendedAt, ...ofApp };
}

export const apps = {
  "apps/get-authenticated"(_, context) {
    const installations_count = installationsOf(context).length;
    return { ...appShape(context.caller.app), installations_count };
  },

  "apps/list-installations"(_, context) {
    return context.page(installationsOf(context)).map((each) => installationShape(context.github, each));
  },

  "apps/get-repo-installation"({ owner }, context) {
    return installationShape(context.github, found(installationsOf(context).find((each) => each.owner === owner)));
  },

  "apps/create-installation-access-token"({ installation_id }, context) {
    const installation = found(installationsOf(context).find(({ id }) => id === installation_id));
    if (installation.suspendedAt) throw new Refusal(403, "This installation has been suspended");
    const { permissions = installation.app.permissions } = context.body;
    const token = context.github.access.installationToken(installation, permissions);
    const expires_at = new Date(Date.now() + 3_600_000).toISOString();
    return { token, expires_at, permissions, repository_selection: "all" };
  },

  "apps/list-repos-accessible-to-installation"(_, { github, caller, page }) {
    if (!caller.app || caller.isJwt) throw new Refusal(403, "You must authenticate with an installation access token.");
    const repositories = [...github.repositories.values()].filter(caller.reaches);
    return { total_count: repositories.length, repositories: page(repositories).map(repositoryShape) };
  },

  "users/get-authenticated"(_, { github, caller }) {
    if (caller.app) throw new Refusal(403, "Resource not accessible by integration");
    return { ...userShape(github, caller.login), user_view_type: "private" };
  },

  "rate-limit/get"(_, { github, caller }) {
    const [core, graphql, search] = ["core", "graphql", "search"].map((name) => budgetOf(github, caller, name).rate);
    return { rate: core, resources: { core, graphql, search } };
  },
};
