import { existsSync } from "node:fs";
import { messageOf, UserError } from "../src/base/problem.ts";

try {
  // Where the set-up flow leaves the App's id and secrets. The environment wins over it.
  if (existsSync(".env")) process.loadEnvFile();
  if (process.env.APP_ID) await (await import("./serve.ts")).serve(process.env);
  else await (await import("./set-up.ts")).setUp(process.env);
} catch (error) {
  console.error(error instanceof UserError ? messageOf(error) : error);
  process.exit(2);
}
