import { stringify } from "yaml";
import { describeProblem, UserError } from "../../base/problem.ts";
import { tryGit } from "../../change/git.ts";
import { diskTree } from "../../change/local-trees.ts";
import { usualBase } from "../../change/merge-base.ts";
import { readTextFile } from "../../change/tree.ts";
import { ignoredRules } from "../../local/ignored.ts";
import { CONFIG_FILE } from "../../rules/config/config.ts";
import { loadConfig } from "../../rules/config/load-config.ts";
import { CYCLE_FOLDERS } from "../../rules/cycles/cycle.ts";
import { loadCycles } from "../../rules/cycles/load-cycles.ts";
import { loadRules } from "../../rules/load-rules.ts";
import { COPIED_MANIFEST, copiedFiles } from "./copied-action.ts";
import { detectToolchains } from "./detect.ts";
import { actionInUse } from "./installed.ts";
import { listeningFor } from "./listening.ts";
import { newKeysIn } from "./new-keys.ts";
import { nextSteps } from "./next-steps.ts";
import { objectingToCopy } from "./objecting-tools.ts";
import { starterCycles } from "./starter-cycles.ts";
import { withFiles } from "./with-files.ts";
import { doorbellWorkflow, gateWorkflow, runnerWorkflow, sweepWorkflow } from "./workflow-text.ts";
import {
  DOORBELL_WORKFLOW,
  GATE_WORKFLOW,
  HOSTED_RUNNER,
  type Pace,
  RUNNER_WORKFLOW,
  SMALL_RUNNER,
  SWEEP_WORKFLOWS,
} from "./workflows.ts";
import { isTaken, writeWhole } from "./write-whole.ts";

export interface SetUpOptions {
  solo?: boolean;
  ghes?: boolean;
  app?: boolean;
  action?: string;
  runsOn?: string;
}

/** These are off by default, so that an upgrade changes nothing for a repository that has the gate. */
const NEW_CONFIG = `carry-over: true # a push keeps the passes and signatures that it has no bearing on
approval:
  reviews: true # an approving review counts as /approve
`;
const SOLO =
  "  allow-author: true # you may approve your own pull requests; remove this once someone else can review\n";

/** Throws before anything is written. */
export function checkOptions({ action, runsOn }: SetUpOptions) {
  if (action !== undefined && !/^[\w-]+(?:\/[\w.-]+)+@[\w./+-]+$/.test(action)) {
    throw new UserError(`--action "${action}" is not an Action's address.`, "Write it as OWNER/REPO@REF.");
  }
  return { runsOn: runsOn === undefined ? null : runsOnLine(runsOn) };
}

/** Files that were there already are `kept` as they are. The `planned` ones are written with the rest, or none is. */
export async function setUp(root: string, options: SetUpOptions, planned = new Map<string, string>()) {
  const { solo = false, ghes = false, app = false } = options;
  const { runsOn } = checkOptions(options);
  const tree = withFiles(diskTree(root), planned);
  const action = options.action ?? (await actionInUse(tree));
  const isNew = !(await tree.read(GATE_WORKFLOW)) && !(await tree.read(RUNNER_WORKFLOW));
  const [existing, defaultBranch] = await Promise.all([loadCycles(tree), findDefaultBranch(root)]);
  const toolchains = detectToolchains(root);
  const listensTo = await listeningFor(await loadRules(tree, Promise.resolve(existing)), tree);
  const settings = { action, ghes, defaultBranch, listensTo, setup: toolchains.flatMap(({ setup }) => setup) };

  const files = new Map<string, string>();
  // Starters that a team has replaced with its own cycles must not come back.
  for (const { id, text } of existing.cycles.length > 0 ? [] : starterCycles(toolchains)) {
    files.set(`${CYCLE_FOLDERS[0]}/${id}.md`, text);
  }
  if (isNew || solo) files.set(CONFIG_FILE, (isNew ? NEW_CONFIG : "approval:\n") + (solo ? SOLO : ""));
  const sweeps = Object.entries(SWEEP_WORKFLOWS).map(([pace, file]) => [file, sweepWorkflow(settings, pace as Pace)]);
  const texts: Record<string, string> = app
    ? { [RUNNER_WORKFLOW]: runnerWorkflow(settings) }
    : {
        [GATE_WORKFLOW]: gateWorkflow(settings),
        [DOORBELL_WORKFLOW]: doorbellWorkflow(settings),
        ...Object.fromEntries(sweeps),
      };
  const hosted = new RegExp(`runs-on: (?:${HOSTED_RUNNER}|${SMALL_RUNNER})`, "g");
  const onOwnRunners = (text: string) => text.replace(hosted, (line) => runsOn ?? line);
  for (const [file, text] of Object.entries(texts)) files.set(file, onOwnRunners(text));
  for (const [file, text] of action ? [] : copiedFiles()) files.set(file, text);
  const toWrite = new Map([...planned, ...[...files].filter(([file]) => !isTaken(root, file))]);
  writeWhole(root, toWrite);
  const written = [...toWrite.keys()];
  const kept = [...existing.cycles.map(({ file }) => file), ...files.keys()].filter((file) => !written.includes(file));

  const [own, other] = app ? [RUNNER_WORKFLOW, GATE_WORKFLOW] : [GATE_WORKFLOW, RUNNER_WORKFLOW];
  const { config, problems } = await loadConfig(tree);
  const ignored = await ignoredRules(root, await loadCycles(tree));
  const steps = nextSteps({
    app,
    ghes,
    defaultBranch,
    workflow: await readTextFile(tree, own),
    runsOn,
    ignored: ignored.length > 0,
    soloUnset: solo && !config.approval["allow-author"],
    rival: (await tree.read(other)) ? other : null,
  });
  const warnings = [...existing.problems, ...problems, ...ignored].map(describeProblem);
  if (existing.cycles.length === 0) warnings.push(...toolchains.flatMap((one) => one.warnings ?? []));
  warnings.push(
    ...newKeysIn(written.filter((file) => file in texts && !planned.has(file)).map((file) => files.get(file) ?? "")),
  );
  if (written.includes(COPIED_MANIFEST)) warnings.push(...(await objectingToCopy(tree)));
  return { toolchains: toolchains.map(({ name }) => name), written, kept, warnings, steps };
}

/** Takes "big", "self-hosted, linux", and that list in brackets as a workflow has it. */
function runsOnLine(given: string): string {
  const labels = given
    .replace(/^\s*\[(.*)\]\s*$/, "$1")
    .split(",")
    .map((label) => label.trim());
  if (labels.some((label) => label === "" || /["[\]\p{Cc}]|^'/u.test(label))) {
    throw new UserError(`--runs-on "${given}" is not a list of labels.`, "Write it as self-hosted,linux.");
  }
  const value = labels.length > 1 ? labels : labels[0];
  return `runs-on: ${stringify(value, { collectionStyle: "flow", flowCollectionPadding: false, lineWidth: 0 }).trim()}`;
}

export async function findDefaultBranch(root: string): Promise<string> {
  const base = await usualBase(root);
  const name = async (...args: string[]) => (await tryGit(root, args)).stdout.toString().trim();
  const full = base ? await name("rev-parse", "--symbolic-full-name", base) : await name("symbolic-ref", "-q", "HEAD");
  return full.replace(/^refs\/(?:heads|remotes\/[^/]+)\//, "") || "main";
}
