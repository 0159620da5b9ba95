import { createPrivateKey } from "node:crypto";
import { getPrivateKey } from "@probot/get-private-key";
import * as z from "zod";
import { attempt } from "../../src/base/attempt.ts";
import { DAY, parseDuration, SECOND } from "../../src/base/duration.ts";
import { UserError } from "../../src/base/problem.ts";
import { apiUrlOf } from "../../src/github/api/client.ts";

export type Settings = ReturnType<typeof readSettings>;

// Each variable's error is its remedy.
const whole = (least: number, most: number) =>
  z.coerce.number(`Set it to a whole number from ${least} to ${most}.`).int().min(least).max(most);
const oneOf = (...choices: string[]) => z.enum(choices, `Set it to one of: ${choices.join(", ")}.`);

const Variables = z.object({
  APP_ID: z.string("Copy the App ID, a number, from the App's settings on GitHub.").regex(/^\s*[1-9]\d*\s*$/),
  // Probot falls back on "development", with which anyone could sign a press of Approve.
  WEBHOOK_SECRET: z
    .string(
      'If it is missing or is "development", anyone could forge a delivery. Make one with `openssl rand -hex 32`, and set it both here and in the App\'s settings on GitHub.',
    )
    .regex(/^(?!\s*(development)?\s*$)/),
  GHE_HOST: z
    .string("Give a host name with no scheme or path, such as github.example.com.")
    .refine((host) => URL.canParse(`https://${host}`) && !host.includes("/"))
    .optional(),
  GHE_PROTOCOL: oneOf("https", "http").default("https"),
  PORT: whole(0, 65_535).default(3000),
  LOG_LEVEL: oneOf("trace", "debug", "info", "warn", "error", "fatal", "silent").default("info"),
  REDIS_URL: z.url({ protocol: /^rediss?$/, error: "Write it as redis://HOST:6379, or rediss:// for TLS." }).optional(),
  VERIFY_CYCLES_CONCURRENCY: whole(1, 1000).default(16),
  VERIFY_CYCLES_SWEEP_EVERY: z.preprocess(
    (text?: string) => parseDuration(text ?? "1 h"),
    z
      .number("Set it to a duration such as 30 min, up to 7 days.")
      .min(SECOND)
      .max(7 * DAY),
  ),
  VERIFY_CYCLES_OWNERS: z
    .string("List the logins of organisations or users, separated by commas.")
    .regex(/^[\s,]*[\w-][\w\s,-]*$/)
    .optional(),
});

function readKey(env: NodeJS.ProcessEnv): string {
  // The libraries' messages name no remedy.
  const key = attempt(() => getPrivateKey({ env }));
  if (key && attempt(() => createPrivateKey(key))?.asymmetricKeyType === "rsa") return key;
  throw new UserError(
    "The App's private key is missing or unreadable.",
    "Generate one in the App's settings on GitHub, and set PRIVATE_KEY to the .pem file's text or PRIVATE_KEY_PATH to its path.",
  );
}

export function readSettings(env: NodeJS.ProcessEnv) {
  const { data, error } = Variables.safeParse(Object.fromEntries(Object.entries(env).filter(([, value]) => value)));
  if (error) throw new UserError(`${error.issues[0]?.path.join()} is not valid.`, error.issues[0]?.message ?? "");
  const owners: string[] | null | undefined = data.VERIFY_CYCLES_OWNERS?.toLowerCase().match(/[\w-]+/g);
  return {
    ...data,
    privateKey: readKey(env),
    appId: Number(data.APP_ID),
    baseUrl: apiUrlOf(data.GHE_HOST || "github.com", data.GHE_PROTOCOL),
    host: env.HOST || "localhost",
    webhookPath: env.WEBHOOK_PATH || "/api/github/webhooks",
    /** With no list, every owner who installs the App is served. */
    serves: (owner: string) => owners?.includes(owner.toLowerCase()) ?? true,
  };
}
