import { sameLogin } from "../../gate/pull/pull.ts";
import { GitHubError, unless } from "../../sync/host/errors.ts";
import type { Host } from "../../sync/host/host.ts";
import type { GitHub } from "../api/client.ts";

type Users = { login: string }[] | null | undefined;
type Teams = { slug: string }[] | null | undefined;

const namesOf = (users: Users, teams: Teams, org: string) => [
  ...(users ?? []).map(({ login }) => login),
  ...(teams ?? []).map(({ slug }) => `${org}/${slug}`),
];

/** Through REST, since GraphQL fails a whole query for a team that the token cannot see. */
export const reviewRequestsOn = ({ api, repo }: GitHub): Pick<Host, "readAsked" | "readRequested"> => ({
  async readAsked({ number, identity }) {
    const asked = { ...repo, issue_number: number, per_page: 100 };
    const events = await unless([403, 404], api.paginate(api.rest.issues.listEvents, asked));
    const requests = events?.flatMap((event) => {
      if (event.event !== "review_requested" || !("review_requester" in event)) return [];
      const { review_requester: by, requested_reviewer: user, requested_team: team, created_at } = event;
      const names = by?.login === identity ? namesOf(user && [user], team && [team], repo.owner) : [];
      return names.map((name) => ({ name, at: Date.parse(created_at) }));
    });
    return requests ?? null;
  },

  async readRequested(pull_number) {
    const { data } = await api.rest.pulls.listRequestedReviewers({ ...repo, pull_number });
    return namesOf(data.users, data.teams, repo.owner);
  },
});

export async function requestReview({ api, repo }: GitHub, pull_number: number, name: string): Promise<void> {
  const refusal = new GitHubError(`GitHub will not ask ${name} for a review.`, "Check the name.", 422);
  const [first = "", team] = name.split("/");
  // GitHub takes a team by its slug alone, which in this organisation is another team.
  if (team && !sameLogin(first, repo.owner)) throw refusal;
  const whom = team ? { team_reviewers: [team.toLowerCase()] } : { reviewers: [name] };
  const { data } = await api.rest.pulls.requestReviewers({ ...repo, pull_number, ...whom });
  // It may also leave someone out without a word, and we would then ask at every look.
  const requested = namesOf(data.requested_reviewers, data.requested_teams, repo.owner);
  if (!requested.some((one) => sameLogin(one, name))) throw refusal;
}
