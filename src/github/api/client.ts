import { setTimeout as sleep } from "node:timers/promises";
import { Octokit } from "@octokit/rest";
import { MINUTE, SECOND } from "../../base/duration.ts";
import { checkQueryReply, explainError } from "./errors.ts";

export type Api = Pick<Octokit, "rest" | "request" | "paginate" | "hook">;

/** One repository, and the client that may see it. */
export interface GitHub {
  api: Api;
  repo: { owner: string; repo: string };
}

const RETRY_AFTER_MS = [250, SECOND];

/**
 * Pins the API version, words every error, and tries again where that is safe. Octokit's own plugins would repeat a
 * POST whose reply was lost, which doubles a comment. With a `deadline`, each request is sent once.
 */
export function harden(api: Pick<Api, "hook">, mostWaitMs: number, deadline?: AbortSignal): void {
  api.hook.wrap("request", async (request, options) => {
    options.headers["x-github-api-version"] = "2022-11-28";
    const repeatable = options.method !== "POST" || options.url.endsWith("/graphql");
    for (let tries = 0; ; tries++) {
      try {
        options.request = Object.assign(options.request, { signal: deadline ?? AbortSignal.timeout(MINUTE) });
        const response = await request(options);
        if (options.url.endsWith("/graphql")) checkQueryReply(response);
        return response;
      } catch (thrown) {
        const error = explainError(thrown, options);
        const passing = repeatable && (error.status === 0 || error.status >= 500);
        const wait = error.waitMs ?? (passing ? RETRY_AFTER_MS[tries] : undefined);
        if (
          deadline ||
          wait === undefined ||
          tries >= RETRY_AFTER_MS.length ||
          (error.waitMs !== null && wait >= mostWaitMs)
        )
          throw error;
        await sleep(wait);
      }
    }
  });
}

/** Node's own fetch ignores proxy variables, which self-hosted runners rely on. */
export async function honourProxy(env = process.env): Promise<void> {
  if (!["https_proxy", "http_proxy"].some((name) => env[name] || env[name.toUpperCase()])) return;
  const { EnvHttpProxyAgent, setGlobalDispatcher } = await import("undici");
  setGlobalDispatcher(new EnvHttpProxyAgent());
}

/** Only a server of one's own has its API under a path. */
export const apiUrlOf = (host: string, protocol = "https"): string =>
  /(^github|\.ghe)\.com$/.test(host) ? `https://api.${host.replace(/^api\./, "")}` : `${protocol}://${host}/api/v3`;

export async function connect(
  repository: string,
  token: string,
  baseUrl: string,
  mostWaitMs = 0,
  deadline?: AbortSignal,
): Promise<GitHub> {
  await honourProxy();
  const silent = () => {};
  const log = { debug: silent, info: silent, warn: silent, error: silent };
  const api = new Octokit({ auth: token, baseUrl: baseUrl.replace(/\/$/, ""), userAgent: "verify-cycles", log });
  harden(api, mostWaitMs, deadline);
  const [owner = "", repo = ""] = repository.split("/");
  return { api, repo: { owner, repo } };
}
