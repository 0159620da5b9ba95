import { describeProblem, type Problem, UserError } from "../../base/problem.ts";
import { counted } from "../../base/text.ts";
import { diskTree } from "../../change/local-trees.ts";
import { localGitHub } from "../../github/user/local-github.ts";
import { ignoredRules } from "../../local/ignored.ts";
import { approversOf, loadRules, namesOwners, type Rules } from "../../rules/load-rules.ts";
import { hasModel } from "../../select/model/settings.ts";
import { tryModel } from "../../select/try-model.ts";
import { type Finding, findingsOn } from "./checks/finding.ts";
import { checkHooks } from "./checks/hooks.ts";
import { checkRepository } from "./checks/repository.ts";
import { checkUpdates } from "./checks/updates.ts";
import { checkWorkflows, type Setup } from "./checks/workflow.ts";
import { type Assumption, weighAssumptions } from "./evidence/assumptions.ts";
import { readEvidence } from "./evidence/read-evidence.ts";

interface Diagnosis {
  findings: Finding[];
  /** Empty until the gate has looked at a pull request. */
  assumptions: Assumption[];
}

function checkRules(rules: Rules, ignored: Problem[]): Finding[] {
  const { cycles, errors, warnings, config } = rules;
  const { orOk, stuck, weak } = findingsOn("cycles");
  const { reviewers } = config.approval;
  const tooFew = cycles.filter((cycle) => {
    const approvers = namesOwners(cycle.id, rules) ? [] : approversOf(cycle.id, rules);
    return approvers.length > 0 && approvers.length < reviewers && !approvers.some((name) => name.includes("/"));
  });
  const lint = 'Mend it; "verify-cycles lint" checks again.';
  const findings = [
    ...errors.map((error) => stuck(describeProblem(error), lint)),
    ...warnings.map((warning) => weak(describeProblem(warning), lint)),
    ...ignored.map(({ message }) => weak(message, 'Then run "git add" and commit.')),
    errors.length + cycles.length === 0 &&
      weak("There are no cycles, so every pull request is green.", 'Write one with "verify-cycles new NAME".'),
    rules.owners === null &&
      stuck(
        "An approver is `codeowners`, but there is no CODEOWNERS.",
        "Add .github/CODEOWNERS. For the user of that name, write @codeowners.",
      ),
    ...tooFew.map(({ id }) =>
      stuck(
        `${id} needs ${reviewers} reviewers, but fewer may sign it.`,
        "Name more approvers, or lower `approval.reviewers`.",
      ),
    ),
  ];
  return orOk(findings, `${counted(cycles.length, "cycle")} and the config can be read.`);
}

async function checkModel({ config }: Rules): Promise<Finding[]> {
  const { ok, weak, unseen } = findingsOn("key");
  if (config.model.send === "nothing") return [ok("No model is used (`model.send: nothing`).")];
  if (!hasModel(process.env))
    return [
      unseen(
        "No model is set up in this shell, so none was tried.",
        "Set OPENAI_API_KEY as the gate has it, and run this again.",
      ),
    ];
  const tried = await tryModel(process.env);
  return [tried.ok ? ok(tried.message) : weak(tried.message, "Until it answers, every undecided cycle is selected.")];
}

async function checkGitHub(root: string, setup: Setup | null, rules: Rules): Promise<Diagnosis> {
  const diagnosis: Diagnosis = { findings: [], assumptions: [] };
  const { unseen } = findingsOn("github");
  let missed = "The required check, the trigger policy and the secret were not looked at.";
  if (!setup) return { ...diagnosis, findings: [unseen(missed, "Mend the workflow first.")] };
  try {
    const github = await localGitHub(root);
    diagnosis.findings = await checkRepository(github, setup, rules);
    missed = "The latest pull requests were not read.";
    const evidence = await readEvidence(github, setup);
    if (evidence) diagnosis.assumptions = weighAssumptions(evidence);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    diagnosis.findings.push(unseen(missed, error.message));
  }
  return diagnosis;
}

/** What would leave the check stuck or weak: in the working tree, on GitHub, and at the model. */
export async function diagnose(root: string): Promise<Diagnosis> {
  const tree = diskTree(root);
  const rules = await loadRules(tree);
  const { setup, findings } = await checkWorkflows(tree, rules);
  const [remote, model] = await Promise.all([checkGitHub(root, setup, rules), checkModel(rules)]);
  const updates = setup ? await checkUpdates(tree, rules) : [];
  const local = [...checkRules(rules, await ignoredRules(root, rules)), ...findings, ...updates];
  return {
    findings: [...local, ...remote.findings, ...model, ...(await checkHooks(root))],
    assumptions: remote.assumptions,
  };
}
