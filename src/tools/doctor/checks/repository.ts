import { posix } from "node:path";
import { checkName } from "../../../gate/pull/check-names.ts";
import type { GitHub } from "../../../github/api/client.ts";
import type { Rules } from "../../../rules/load-rules.ts";
import { GitHubError, unless } from "../../../sync/host/errors.ts";
import { SWEEP_WORKFLOWS } from "../../init/workflows.ts";
import { type Finding, findingsOn, workflow } from "./finding.ts";
import {
  ACTIONS_APP,
  checkLeftWaiting,
  gatedBranches,
  type RequiredCheck,
  readRequired,
  sourcesOf,
} from "./required.ts";
import type { Setup } from "./workflow.ts";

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

/** Whether a policy covers the gate, and which events of our workflows some policy does not allow. */
export async function readPolicies({ api, repo }: GitHub, setup: Setup) {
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
  return { isAllowed, blocked: [...blocked] };
}

const isEnterprise = ({ api }: GitHub) => api.request.endpoint.DEFAULTS.baseUrl.endsWith("/api/v3");

export const needsPolicy = (github: GitHub, { app }: Setup, isPrivate: boolean): boolean =>
  !app && !isPrivate && !isEnterprise(github);

const FIX = 'Have an admin run "verify-cycles doctor --fix".';

async function checkPolicy(github: GitHub, setup: Setup): Promise<Finding> {
  const { ok, stuck } = findingsOn("trigger-policy");
  const { isAllowed, blocked } = await readPolicies(github, setup);
  if (!isAllowed) return stuck("This repository is public, and no policy allows `pull_request_target`.", FIX);
  return blocked.length > 0
    ? stuck(`A policy blocks ${blocked.join(", ")}.`, "Have an admin add those events to it, in Settings > Actions.")
    : ok("A policy allows the workflow's triggers.");
}

function checkRequired(required: RequiredCheck[], setup: Setup, branch: string, name: string): Finding {
  const { ok, stuck, weak } = findingsOn("required-check");
  const sources = sourcesOf(required, name);
  const source = setup.app || setup.ownToken ? "your App" : "GitHub Actions";
  const remedy = `In Settings > Rules > Rulesets, require "${name}" with ${source} as its source.`;
  const add = setup.ownToken ? remedy : FIX;
  if (!required.some(({ context }) => context === name))
    return weak(`${branch} does not require "${name}", so a pull request can merge while it is red.`, add);
  if (sources.length === 0) return weak(`Anyone with write permission can satisfy "${name}" on ${branch}.`, add);
  if (sources.some((id) => (id === ACTIONS_APP) !== (source === "GitHub Actions"))) {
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
const orUnseen = (topic: Finding["topic"], check: Promise<Finding | Finding[]>) =>
  check.catch((error: unknown) => {
    if (!(error instanceof GitHubError)) throw error;
    const remedy = [403, 404].includes(error.status) ? "Have an admin of the repository run this." : error.message;
    return findingsOn(topic).unseen("GitHub did not show this setting.", remedy);
  });

export async function checkRepository(github: GitHub, setup: Setup, rules: Rules): Promise<Finding[]> {
  const { config } = rules;
  const { data } = await github.api.rest.repos.get(github.repo);
  const main = data.default_branch;
  const branches = gatedBranches(config, main);
  const { app, hostedRunner } = setup;
  const globs = config.branches.filter((branch) => !branches.includes(branch));
  const unseen = async (topic: Finding["topic"], message: string, remedy: string) =>
    findingsOn(topic).unseen(message, remedy);
  const findings = [
    orUnseen("workflow", checkInstalled(github, setup.path, main)),
    // The gate switches the other sweeps on and off.
    setup.sweeps.some(({ path }) => path === SWEEP_WORKFLOWS.daily) &&
      orUnseen("workflow", checkInstalled(github, SWEEP_WORKFLOWS.daily, main)),
    needsPolicy(github, setup, data.private) && orUnseen("trigger-policy", checkPolicy(github, setup)),
    ...branches.map((branch) =>
      orUnseen(
        "required-check",
        readRequired(github, branch).then((required) => [
          checkRequired(required, setup, branch, checkName(branch, main, config.branches)),
          ...checkLeftWaiting(required, rules, branch),
        ]),
      ),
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
    isEnterprise(github) &&
      hostedRunner &&
      unseen(
        "workflow",
        "A job asks for a runner of github.com, which an Enterprise host lacks. It may wait for ever.",
        "Unless one of your runners has that label, put their labels in `runs-on`.",
      ),
  ];
  return (await Promise.all(findings.filter((finding) => finding !== false))).flat();
}
