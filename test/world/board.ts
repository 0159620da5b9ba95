import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { gitEnv } from "../stand-in/git/objects.ts";
import { project } from "./project.ts";

/** What makes the built command see a stand-in repository with `login`'s token. */
export const envFor = ({ github, fullName }, login = "reviewer") => ({
  GITHUB_API_URL: github.url,
  GH_REPO: fullName,
  GH_TOKEN: github.access.userToken(login),
});

/** The built `board --web` as a process. `url` is the address that it prints. */
export async function startBoard(env, flags = ["--refresh", "1s"]) {
  const args = [join(project, "dist/cli/main.js"), "board", "--web", ...flags];
  const child = spawn(process.execPath, args, { cwd: project, env: { ...gitEnv, ...env } });
  let errors = "";
  child.stderr.on("data", (text) => (errors += text));
  const [first] = await Promise.race([once(child.stdout, "data"), once(child, "close")]);
  const url = /http:\S+/.exec(first)?.[0];
  if (!url) throw new Error(`The board did not start: ${errors}`);
  return { url, errors: () => errors, stop: () => child.kill() };
}
