import * as q from "../../../generated/queries.ts";
import { unless } from "../../sync/host/errors.ts";
import type { Host } from "../../sync/host/host.ts";
import type { GitHub } from "../api/client.ts";
import { type Ask, allNodes, inPull } from "../api/graphql.ts";

export const peopleOn = (
  { api, repo }: GitHub,
  ask: Ask,
): Pick<Host, "readRole" | "isMember" | "readPushes" | "readCommits"> => ({
  /** `author_association` is no permission: a private member shows as a contributor, and a member may be read-only. */
  async readRole(username) {
    const answer = await unless([404], api.rest.repos.getCollaboratorPermissionLevel({ ...repo, username }));
    if (answer?.data.permission === "admin") return "admin";
    if (answer?.data.permission !== "write") return "none";
    // A custom role has a name of its own.
    return answer.data.role_name === "maintain" || answer.data.user?.permissions?.maintain ? "maintain" : "write";
  },

  async isMember(team, username) {
    const [org = "", team_slug = ""] = team.split("/");
    const membership = await unless([403, 404], api.rest.teams.getMembershipForUserInOrg({ org, team_slug, username }));
    if (membership) return membership.data.state === "active";
    // The same 404 stands for "not a member" and for "you may not ask".
    return (await unless([403, 404], api.rest.teams.getByName({ org, team_slug }))) ? false : null;
  },

  /** Who pushed is known to the server alone; a commit's names are whatever its writer typed. */
  async readPushes({ headRepository, headBranch }) {
    const [owner, repo] = headRepository?.split("/") ?? [];
    if (!owner || !repo) return null;
    const asked = { owner, repo, ref: `refs/heads/${headBranch}`, per_page: 100 };
    const newestFirst = await unless([403, 404], api.paginate(api.rest.repos.listActivities, asked));
    if (!newestFirst?.length) return null;
    const deletion = newestFirst.findIndex(({ activity_type }) => activity_type === "branch_deletion");
    const restored = deletion > 0 && newestFirst[deletion - 1]?.after === newestFirst[deletion]?.before;
    // Before a deletion, the name was another branch's, unless the same commit was put back.
    return (deletion < 0 || restored ? newestFirst : newestFirst.slice(0, deletion))
      .filter(({ activity_type }, n) => activity_type !== "branch_deletion" && !(restored && n === deletion - 1))
      .map(({ actor, before, after }) => ({
        actor: actor?.login ?? "",
        before: /^0+$/.test(before) ? null : before,
        after,
      }));
  },

  async readCommits(pull) {
    const nodes = await allNodes(async (cursor) => (await ask(inPull(pull, q.commits(cursor)))).commits);
    return nodes.map(({ commit: { oid, parents, authors, committer } }) => ({
      commit: oid,
      parents: parents.nodes.map(({ oid }) => oid),
      authors: authors.nodes.map(({ user }) => user?.login ?? ""),
      committer: committer?.user?.login ?? null,
    }));
  },
});
