import { posix } from "node:path";
import { checkName } from "../../gate/pull/check-names.ts";
import type { GitHub } from "../../github/api/client.ts";
import type { Rules } from "../../rules/load-rules.ts";
import { GitHubError, unless } from "../../sync/host/errors.ts";
import { SWEEP_WORKFLOWS } from "../init/workflows.ts";
import { type Finding, findingsOn, workflow } from "./finding.ts";
import type { Setup } from "./workflow.ts";

const ACTIONS_APP = 15368;

async function checkInstalled({ api, repo }: GitHub, path: string, branch: string): Promise<Finding> {
  const { ok, stuck } = workflow;
  const file = posix.basename(path);
  const found = await unless([404], api.rest.actions.getWorkflow({ ...repo, workflow_id: file }));
  if (!found) return stuck(`GitHub does not know ${file}.`, `Merge it into ${branch} before you require the check.`);
  return found.data.state === "active"
    ? ok(`GitHub runs ${file}.`)
    : stuck(`${file} is disabled.`, `Run "gh workflow enable ${file}".`);
}

interface Policy {
  id: number;
  enforcement: string;
  conditions?: { workflow_path?: { include?: string[] } } | null;
  rules?: { type: string; parameters?: { allowed_events?: string[] } }[];
}

async function checkPolicy({ api, repo }: GitHub, setup: Setup): Promise<Finding> {
  const { ok, stuck } = findingsOn("trigger-policy");
  const remedy = 'Have an admin run the policy command that "verify-cycles init" prints.';
  const { data } = await api.request("GET /repos/{owner}/{repo}/actions/policies", { ...repo, per_page: 100 });
  const blocked = new Set<string>();
  let isAllowed = false;
  const { policies } = data as { policies: Policy[] };
  for (const listed of policies.filter(({ enforcement }) => enforcement === "active")) {
    const one = () =>
      api.request("GET /repos/{owner}/{repo}/actions/policies/{policy_id}", { ...repo, policy_id: listed.id });
    const { conditions, rules = [] } = listed.rules ? listed : ((await one()).data as Policy);
    const covers = (path: string) =>
      conditions?.workflow_path?.include?.some((glob) => glob === path || /[*~]/.test(glob)) ?? true;
    for (const allowed of rules.map(({ parameters }) => parameters?.allowed_events).filter((list) => !!list)) {
      isAllowed ||= covers(setup.path);
      const events = [setup, ...setup.sweeps].flatMap(({ path, events }) => (covers(path) ? events : []));
      for (const event of events) if (!allowed.includes(event)) blocked.add(event);
    }
  }
  if (!isAllowed) return stuck("This repository is public, and no policy allows `pull_request_target`.", remedy);
  return blocked.size > 0
    ? stuck(`A policy blocks ${[...blocked].join(", ")}.`, remedy)
    : ok("A policy allows the workflow's triggers.");
}

async function checkRequired({ api, repo }: GitHub, setup: Setup, branch: string, name: string): Promise<Finding> {
  const { ok, stuck, weak } = findingsOn("required-check");
  const [rules, { data }] = await Promise.all([
    unless([403, 404], api.paginate(api.rest.repos.getBranchRules, { ...repo, branch, per_page: 100 })),
    api.rest.repos.getBranch({ ...repo, branch }),
  ]);
  const classic = data.protection.required_status_checks;
  const required = [
    ...(rules ?? []).flatMap((rule) =>
      rule.type === "required_status_checks" ? (rule.parameters?.required_status_checks ?? []) : [],
    ),
    ...(classic?.checks ?? []).map(({ context, app_id }) => ({ context, integration_id: app_id ?? undefined })),
    ...(classic?.contexts ?? []).map((context) => ({ context, integration_id: undefined })),
  ].find(({ context }) => context === name);
  const source = setup.app || setup.ownToken ? "your App" : "GitHub Actions";
  const remedy = `In Settings > Rules > Rulesets, require "${name}" with ${source} as its source.`;
  if (!required)
    return weak(`${branch} does not require "${name}", so a pull request can merge while it is red.`, remedy);
  if (!required.integration_id || required.integration_id < 0)
    return weak(`Anyone with write permission can satisfy "${name}" on ${branch}.`, remedy);
  if ((required.integration_id === ACTIONS_APP) !== (source === "GitHub Actions")) {
    return stuck(`${branch} requires "${name}" from a source that will never write it.`, remedy);
  }
  return ok(`${branch} requires "${name}" from ${source}.`);
}

async function checkSecret({ api, repo }: GitHub): Promise<Finding> {
  const { ok, weak } = findingsOn("key");
  const hasKey = (secrets: { name: string }[] | null) => secrets?.some(({ name }) => name === "OPENAI_API_KEY");
  const found =
    hasKey(await api.paginate(api.rest.actions.listRepoSecrets, repo)) ||
    hasKey(await unless([404, 422], api.paginate(api.rest.actions.listRepoOrganizationSecrets, repo)));
  if (found) return ok("The secret OPENAI_API_KEY is set. Its value cannot be tried from here.");
  return weak(
    "There is no secret OPENAI_API_KEY, so every cycle that `Paths:` does not decide is selected.",
    'Run "gh secret set OPENAI_API_KEY", or set `model.send: nothing`.',
  );
}

/** One setting that the token may not see must not hide the others. */
const orUnseen = (topic: Finding["topic"], check: Promise<Finding>) =>
  check.catch((error: unknown) => {
    if (!(error instanceof GitHubError)) throw error;
    const remedy = [403, 404].includes(error.status) ? "Have an admin of the repository run this." : error.message;
    return findingsOn(topic).unseen("GitHub did not show this setting.", remedy);
  });

export async function checkRepository(github: GitHub, setup: Setup, { config }: Rules): Promise<Finding[]> {
  const { data } = await github.api.rest.repos.get(github.repo);
  const main = data.default_branch;
  const branches = config.branches.length > 0 ? config.branches.filter((branch) => !/[*?{[]/.test(branch)) : [main];
  const enterprise = github.api.request.endpoint.DEFAULTS.baseUrl.endsWith("/api/v3");
  const { app, hostedRunner } = setup;
  const globs = config.branches.filter((branch) => !branches.includes(branch));
  const unseen = async (topic: Finding["topic"], message: string, remedy: string) =>
    findingsOn(topic).unseen(message, remedy);
  const findings = [
    orUnseen("workflow", checkInstalled(github, setup.path, main)),
    // The gate switches the other sweeps on and off.
    setup.sweeps.some(({ path }) => path === SWEEP_WORKFLOWS.daily) &&
      orUnseen("workflow", checkInstalled(github, SWEEP_WORKFLOWS.daily, main)),
    !app && !data.private && !enterprise && orUnseen("trigger-policy", checkPolicy(github, setup)),
    ...branches.map((branch) =>
      orUnseen("required-check", checkRequired(github, setup, branch, checkName(branch, main, config.branches))),
    ),
    !app && config.model.send !== "nothing" && orUnseen("key", checkSecret(github)),
    ...globs.map((glob) =>
      unseen("required-check", `The rules of the branches ${glob} were not read.`, "Look in Settings > Rules."),
    ),
    app &&
      unseen(
        "github",
        "The App's installation and its key cannot be seen from here.",
        "Comment /verify on a pull request.",
      ),
    enterprise &&
      hostedRunner &&
      unseen(
        "workflow",
        "A job asks for a runner of github.com, which an Enterprise host lacks. It may wait for ever.",
        "Unless one of your runners has that label, put their labels in `runs-on`.",
      ),
  ];
  return Promise.all(findings.filter((finding) => finding !== false));
}
