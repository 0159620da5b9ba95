import { Probot, ProbotOctokit } from "probot";
import { type Api, harden } from "../../src/github/api/client.ts";
import { GitHubError } from "../../src/sync/host/errors.ts";
import type { Log } from "../operator/log.ts";
import { githubRequests } from "../operator/metrics.ts";
import type { Settings } from "../operator/settings.ts";

export function createProbot({ appId, privateKey, WEBHOOK_SECRET: secret, baseUrl }: Settings, log: Log) {
  // These plugins would space writes by seconds, sit out a rate limit in a slot of the queue, and repeat a POST.
  const off = { enabled: false };
  const Octokit = ProbotOctokit.defaults((options: object) => ({ ...options, throttle: off, retry: off }));
  // Below this level Probot logs the text of what we send.
  const quiet = log.child({}, { level: log.isLevelEnabled("warn") ? "warn" : log.level });
  return new Probot({ appId, privateKey, secret, baseUrl, Octokit, log: quiet }).ready();
}

/** A client for one task, as an installation or, for 0, as the App. `beforeWrite` may throw to stop a write. */
export async function connect(probot: Probot, installation: number, beforeWrite: () => Promise<void>): Promise<Api> {
  const given = await probot.auth(installation || undefined);
  // `probot.auth()` gives everyone the same client for the App, on which hooks would pile up.
  const api = installation === 0 ? new (given.constructor as typeof ProbotOctokit)() : given;
  harden(api, 0);
  api.hook.wrap("request", async (request, options) => {
    const kind = options.url.endsWith("/graphql") ? "graphql" : "rest";
    if (kind === "rest" && options.method !== "GET") await beforeWrite();
    try {
      const response = await request(options);
      githubRequests.inc({ api: kind, status: response.status });
      return response;
    } catch (error) {
      githubRequests.inc({ api: kind, status: error instanceof GitHubError ? error.status : 0 });
      throw error;
    }
  });
  return api;
}
