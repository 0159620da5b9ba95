import { messageOf } from "../../../base/problem.ts";
import { GitHubError } from "../../../sync/host/errors.ts";

const REMEDIES: Record<number, string> = {
  401: "Your token is wrong or has expired. Run `gh auth login`, or start the board again with a valid GH_TOKEN.",
  403: "Your token must be able to read this repository, and to write pull requests and issues for a decision or a tick.",
  404: "Check that it still exists, and that your token can see this repository.",
};

/** An error for a person with their own token, who has no use for a route or for advice about a workflow. */
export function inPersonsWords(error: unknown): unknown {
  if (!(error instanceof GitHubError) || error.status === 0 || error.waitMs !== null) return error;
  const said = error.said.replace(/ to [A-Z]+ \S+:/, ":");
  return new GitHubError(said, REMEDIES[error.status] ?? "Try again.", error.status);
}

export const describeError = (error: unknown): string => messageOf(inPersonsWords(error));
