import { messageOf } from "../../base/problem.ts";
import { GitHubError } from "../../sync/host/errors.ts";

export type Headers = Record<string, string | number | undefined>;
export type QueryError = { type?: string; message: string; path?: (string | number)[] };
export type QueryReply<T> = { data?: T; errors?: QueryError[] };

function rateLimited(headers: Headers): GitHubError {
  const now = Date.parse(String(headers.date)) || Date.now();
  const untilReset =
    String(headers["x-ratelimit-remaining"]) === "0" ? Number(headers["x-ratelimit-reset"]) - now / 1000 : Number.NaN;
  const seconds = [Number(headers["retry-after"]), untilReset, 60].find((value) => value >= 0) ?? 60;
  const remedy = `Try again in ${Math.max(1, Math.ceil(seconds / 60))} min.`;
  return new GitHubError("GitHub's rate limit is reached.", remedy, 429, seconds * 1000);
}

const PASSING = /something went wrong|time(d )?out|in time|^(INTERNAL|SERVICE_UNAVAILABLE)/i;

/** GraphQL tells of a rate limit, and of its own failures, under a 200. Its reply may also be cut short. */
export function checkQueryReply(reply: { data: unknown; headers: Headers }): void {
  const { data, errors } = (reply.data ?? {}) as QueryReply<unknown>;
  if (errors?.some(({ type }) => type?.startsWith("RATE_LIMIT"))) throw rateLimited(reply.headers);
  if (errors?.some(({ type = "", message }) => PASSING.test(`${type} ${message}`)) ?? !data)
    throw new GitHubError("GitHub failed while it answered a query.", "Try again.", 502);
}

const REMEDIES: Record<number, string> = {
  401: "The token is wrong or has expired; give a valid one.",
  403: "Give the token the permissions that the workflow from `verify-cycles init` has.",
  404: "Check the repository's name and the number, and that the token can see them.",
};

export function explainError(error: unknown, { method, url }: { method: string; url: string }): GitHubError {
  if (error instanceof GitHubError) return error;
  const { status = 0, response } = error as { status?: number; response?: { headers: Headers } };
  const words = messageOf(error).replace(/ - https?:\S+$/, "");
  const message = words.replace(/\.$/, "").slice(0, 300);
  if (!response)
    return new GitHubError(`GitHub could not be reached (${message}).`, "Check the network and try again.", 0);
  if (status === 429 || (status === 403 && /rate limit|abuse/i.test(message))) return rateLimited(response.headers);
  const request = `${method} ${url.replace(/^https?:\/\/[^/]+|\/repos\/\{owner\}\/\{repo\}/g, "")}`;
  const remedy = REMEDIES[status] ?? "Try again.";
  return new GitHubError(`GitHub answered ${status} to ${request}: ${message}.`, remedy, status);
}
