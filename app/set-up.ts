import { existsSync } from "node:fs";
import { run } from "probot";
import { UserError } from "../src/base/problem.ts";

/** Probot's manifest flow: a page that has GitHub create the App from app.yml, and saves its secrets in .env. */
export async function setUp(env: NodeJS.ProcessEnv): Promise<void> {
  if (env.NODE_ENV === "production") {
    throw new UserError(
      "APP_ID is not set.",
      "Set APP_ID, PRIVATE_KEY and WEBHOOK_SECRET. To create the App, run `npm start` once without NODE_ENV=production.",
    );
  }
  // Without it Probot would offer a public App that may do nothing.
  if (!existsSync("app.yml")) {
    throw new UserError("APP_ID is not set, and there is no app.yml here.", "Start in the folder that holds app.yml.");
  }
  // Probot would download a client for smee.io and send every delivery through that public relay.
  env.NO_SMEE_SETUP = "true";
  const { REDIS_URL: _redis, SENTRY_DSN: _sentry, ...withoutDownloads } = env;
  // .env will hold the private key.
  process.umask(0o077);
  await run(() => {}, { env: withoutDownloads });
}
