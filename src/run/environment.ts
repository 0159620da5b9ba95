import { REPOSITORY_VARIABLES } from "../change/git.ts";

const OURS = [
  /^OPENAI_/,
  /^VERIFY_CYCLES_MODEL/,
  // The Action's inputs and the runner's tokens.
  /^(INPUT_|ACTIONS_\w*(TOKEN|URL))/,
  // Writing to these files would steer the later steps of the job.
  /^GITHUB_(OUTPUT|ENV|PATH|STATE|STEP_SUMMARY)$/,
  // Under a git hook, a test that makes a repository of its own would commit to the user's.
  REPOSITORY_VARIABLES,
  /^GIT_CONFIG_PARAMETERS$/,
];

/** A command may be code from a pull request, so it gets none of what we were trusted with. */
export const withoutSecrets = (env: NodeJS.ProcessEnv): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !OURS.some((ours) => ours.test(name.toUpperCase()))));
