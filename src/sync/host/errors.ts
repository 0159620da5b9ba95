import { MINUTE } from "../../base/duration.ts";
import { Outage, UserError } from "../../base/problem.ts";

/** What was asked cannot be done as things are set up. Unlike an outage, trying again will not help. */
export class Impossible extends UserError {}

/** GitHub did not do what we asked. */
export class GitHubError extends Outage {
  readonly status: number;
  /** The cause, without the remedy. */
  readonly said: string;
  /** For a rate limit: how long until it lifts. */
  readonly waitMs: number | null;

  constructor(cause: string, remedy: string, status: number, waitMs: number | null = null) {
    super(cause, remedy);
    this.status = status;
    this.said = cause;
    this.waitMs = waitMs;
  }
}

/** We did not send a request, because all that is left of the hourly limit is the reserve. */
export class NearlySpent extends GitHubError {
  constructor(liftsAt: number, now: number) {
    // "In 20 minutes" would be wrong by the time it is read, and the check would need a new text every minute.
    const time = new Date(Math.ceil(liftsAt / MINUTE) * MINUTE).toISOString().slice(11, 16);
    super("GitHub's rate limit is nearly spent.", `Try again after ${time} UTC.`, 429, liftsAt - now);
  }
}

/** For a request to which these statuses are an answer. A rate limit never is one. */
export const unless = <T>(statuses: number[], request: Promise<T>): Promise<T | null> =>
  request.catch((error: unknown) => {
    if (error instanceof GitHubError && statuses.includes(error.status)) return null;
    throw error;
  });
