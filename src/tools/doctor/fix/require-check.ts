import { CHECK_NAME } from "../../../gate/pull/check-names.ts";
import { unless } from "../../../sync/host/errors.ts";
import { ACTIONS_APP, gatedBranches, readRequired, sourcesOf } from "../checks/required.ts";
import { type Place, posting, type Step } from "./step.ts";

/** The App is known by the check that it wrote, which also shows that it works. */
async function findSource({ github: { api, repo }, setup }: Place): Promise<{ id: number; name: string } | null> {
  if (!setup.app) return setup.ownToken ? null : { id: ACTIONS_APP, name: "GitHub Actions" };
  const { data: pulls } = await api.rest.pulls.list({
    ...repo,
    state: "all",
    sort: "updated",
    direction: "desc",
    per_page: 5,
  });
  const apps = new Map<number, string>();
  for (const { head } of pulls) {
    const found = await unless([403], api.rest.checks.listForRef({ ...repo, ref: head.sha, check_name: CHECK_NAME }));
    for (const { app } of found?.data.check_runs ?? [])
      if (app && app.id !== ACTIONS_APP) apps.set(app.id, app.slug ?? app.name);
  }
  const [only, other] = apps;
  return only && !other ? { id: only[0], name: `the App ${only[1]}` } : null;
}

const ruleset = (branch: string, source: number) => ({
  name: `${CHECK_NAME} on ${branch}`,
  target: "branch",
  enforcement: "active",
  conditions: { ref_name: { include: [`refs/heads/${branch}`], exclude: [] } },
  rules: [
    {
      type: "required_status_checks",
      parameters: {
        strict_required_status_checks_policy: false,
        required_status_checks: [{ context: CHECK_NAME, integration_id: source }],
      },
    },
  ],
});

/** In a ruleset of its own. GitHub adds the rules of a branch together, so the others hold as before. */
export async function requireCheck(place: Place): Promise<Step[]> {
  const { github, main, setup, rules } = place;
  const open: string[] = [];
  for (const branch of gatedBranches(rules.config, main)) {
    // A listed branch may not exist yet.
    const required = await unless([404], readRequired(github, branch));
    if (required && sourcesOf(required, CHECK_NAME).length === 0) open.push(branch);
  }
  if (open.length === 0) return [];
  const source = await findSource(place);
  if (!source) {
    const byHand = `have an admin require "${CHECK_NAME}" on ${open.join(", ")} with your App as its source, in Settings > Rules > Rulesets.`;
    const text = setup.app
      ? `The latest pull requests do not show which App writes the check. Comment /verify on one and run this again, or ${byHand}`
      : `The gate writes with an App token of your own, so ${byHand}`;
    return [{ text }];
  }
  return open.map((branch) => ({
    text: `Add a ruleset that requires "${CHECK_NAME}" from ${source.name} on ${branch}. GitHub then also refuses a direct push there.`,
    ...posting(github, "rulesets", ruleset(branch, source.id)),
  }));
}
