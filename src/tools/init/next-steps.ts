import { CONFIG_FILE } from "../../rules/config/config.ts";
import { HOSTED_RUNNER, PLACEHOLDER_ACTION } from "./workflows.ts";

export interface Step {
  text: string;
  /** Ready to paste into a shell. */
  command?: string;
}

interface Situation {
  app: boolean;
  ghes: boolean;
  defaultBranch: string;
  /** The text of the workflow, which may have been there already. */
  workflow: string;
  /** The line that `--runs-on` asks for. */
  runsOn: string | null;
  /** Git ignores a file that the gate needs. */
  ignored: boolean;
  /** `--solo` met a config that does not let the author approve. */
  soloUnset: boolean;
  /** The workflow of the other front door is there too. */
  rival: string | null;
}

/** The order matters: a check that is required before its workflow is merged blocks the pull request that adds it. */
export function nextSteps(situation: Situation): Step[] {
  const { app, ghes, defaultBranch, workflow, runsOn, ignored, soloUnset, rival } = situation;
  const lacksRunner = ghes && !runsOn && workflow.includes(HOSTED_RUNNER);
  const steps: (Step | false)[] = [
    ignored && {
      text: "Add the lines in the warning to .gitignore. Without them, git leaves out what the gate needs.",
    },
    (workflow.includes(PLACEHOLDER_ACTION) || (!app && /^\s+schedule:/m.test(workflow))) && {
      text: "Bring the workflows that were there already up to date:",
      command: "verify-cycles init --update",
    },
    lacksRunner && {
      text: `An Enterprise host has no ${HOSTED_RUNNER} runner, so the jobs would wait for ever. Put your runners' labels in each "runs-on:", or delete the workflows and run init again with --runs-on LABELS.`,
    },
    runsOn !== null &&
      !workflow.includes(runsOn) && {
        text: `Set "${runsOn}" for each job of the workflows, which were there already.`,
      },
    (lacksRunner || runsOn !== null) && {
      text: "Use runners that are destroyed after each job. A pull request's code runs on them, and must not reach a later job's token.",
    },
    soloUnset && { text: `Set "allow-author: true" under "approval:" in ${CONFIG_FILE}, which was there already.` },
    rival !== null && { text: `Delete ${rival}. A repository has the App or the Action's own gate, and not both.` },
    {
      text: "Read the cycles and the workflow's set-up steps, then try the cycles here:",
      command: "verify-cycles run --all",
    },
    app && { text: "Install your Verify Cycles App on this repository. The model's key is set on the App's server." },
    !app && {
      text: `Give the model a key. Without one, every cycle that Paths: does not decide runs; to let Paths: alone decide, set "send: nothing" under "model:" in ${CONFIG_FILE}.`,
      command: "gh secret set OPENAI_API_KEY",
    },
    {
      text: `Run your formatter if you have one, commit these files and merge them into ${defaultBranch}. The pull request that adds the workflow gets no run of it.`,
    },
    app && { text: "Comment /verify on each pull request that is already open." },
    {
      text: app
        ? 'Only then have an admin require the check "verify-cycles", with the App as its source:'
        : 'Only then have an admin allow the triggers if the repository is public, run the gate for the open pull requests, and require the status check "verify-cycles". This asks before each:',
      command: "verify-cycles doctor --fix",
    },
  ];
  return steps.filter((step) => step !== false);
}
