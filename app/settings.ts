import { createPrivateKey } from "node:crypto";
import { getPrivateKey } from "@probot/get-private-key";
import { DAY, parseDuration, SECOND } from "../src/base/duration.ts";
import { UserError } from "../src/base/problem.ts";

type Env = NodeJS.ProcessEnv;

export type Settings = ReturnType<typeof readSettings>;

const LOG_LEVELS = ["trace", "debug", "info", "warn", "error", "fatal", "silent"];

function readNumber(env: Env, name: string, usual: number, [least, most]: [number, number]): number {
  const value = Number(env[name] || usual);
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new UserError(`${name} is not valid.`, `Set it to a whole number from ${least} to ${most}.`);
}

function readChoice(env: Env, name: string, usual: string, choices: string[]): string {
  const value = env[name] || usual;
  if (choices.includes(value)) return value;
  throw new UserError(`${name} is not valid.`, `Set it to one of: ${choices.join(", ")}.`);
}

function readAppId({ APP_ID = "" }: Env): number {
  if (/^[1-9]\d*$/.test(APP_ID.trim())) return Number(APP_ID);
  throw new UserError("APP_ID is not a number.", "Copy the App ID from the App's settings on GitHub.");
}

function readSecret({ WEBHOOK_SECRET = "" }: Env): string {
  // Probot falls back on "development", with which anyone could sign a press of Approve.
  if (!["", "development"].includes(WEBHOOK_SECRET.trim())) return WEBHOOK_SECRET;
  throw new UserError(
    'WEBHOOK_SECRET is missing or is "development", so anyone could forge a delivery.',
    "Make one with `openssl rand -hex 32`, and set it both here and in the App's settings on GitHub.",
  );
}

function readKey(env: Env): string {
  try {
    const key = getPrivateKey({ env }) ?? "";
    if (createPrivateKey(key).asymmetricKeyType === "rsa") return key;
  } catch {
    // The libraries' messages name no remedy.
  }
  throw new UserError(
    "The App's private key is missing or unreadable.",
    "Generate one in the App's settings on GitHub, and set PRIVATE_KEY to the .pem file's text or PRIVATE_KEY_PATH to its path.",
  );
}

function readBaseUrl(env: Env): string {
  if (!env.GHE_HOST) return "https://api.github.com";
  const url = `${readChoice(env, "GHE_PROTOCOL", "https", ["https", "http"])}://${env.GHE_HOST}/api/v3`;
  if (URL.canParse(url) && !env.GHE_HOST.includes("/")) return url;
  throw new UserError("GHE_HOST is not a host name.", "Give it with no scheme or path, such as github.example.com.");
}

function readRedisUrl({ REDIS_URL }: Env): string | null {
  if (!REDIS_URL) return null;
  if (/^rediss?:\/\//.test(REDIS_URL) && URL.canParse(REDIS_URL)) return REDIS_URL;
  throw new UserError("REDIS_URL is not valid.", "Write it as redis://HOST:6379, or with rediss:// for TLS.");
}

function readSweepInterval({ VERIFY_CYCLES_SWEEP_EVERY }: Env): number {
  const ms = parseDuration(VERIFY_CYCLES_SWEEP_EVERY || "1 h") ?? 0;
  if (ms >= SECOND && ms <= 7 * DAY) return ms;
  throw new UserError("VERIFY_CYCLES_SWEEP_EVERY is not valid.", "Set it to a duration such as 30 min, up to 7 days.");
}

/** With no list, every owner who installs the App is served. */
function readOwners({ VERIFY_CYCLES_OWNERS }: Env): (owner: string) => boolean {
  if (!VERIFY_CYCLES_OWNERS) return () => true;
  const owners = VERIFY_CYCLES_OWNERS.toLowerCase().match(/[^\s,]+/g) ?? [];
  if (owners.length > 0 && owners.every((owner) => /^[\w-]+$/.test(owner)))
    return (owner) => owners.some((served) => served === owner.toLowerCase());
  throw new UserError(
    "VERIFY_CYCLES_OWNERS is not valid.",
    "List the logins of organisations or users, separated by commas.",
  );
}

export function readSettings(env: Env) {
  return {
    appId: readAppId(env),
    secret: readSecret(env),
    privateKey: readKey(env),
    baseUrl: readBaseUrl(env),
    host: env.HOST || "localhost",
    port: readNumber(env, "PORT", 3000, [0, 65_535]),
    webhookPath: env.WEBHOOK_PATH || "/api/github/webhooks",
    logLevel: readChoice(env, "LOG_LEVEL", "info", LOG_LEVELS),
    redisUrl: readRedisUrl(env),
    concurrency: readNumber(env, "VERIFY_CYCLES_CONCURRENCY", 16, [1, 1000]),
    sweepEveryMs: readSweepInterval(env),
    serves: readOwners(env),
  };
}
