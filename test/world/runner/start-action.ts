// The two ways to start the Action on a machine. Each fills the machine's log, and returns the exit code.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { parse } from "yaml";
import { fetchDirectly } from "../../stand-in/server.ts";
import { project } from "../project.ts";
import { asProcess } from "./as-process.ts";

export const manifest = parse(readFileSync(join(project, "action.yml"), "utf8"));

/** The built Action, as GitHub starts it. */
export async function spawnAction(machine, env) {
  const options = { cwd: machine.workspace, env, stdio: ["ignore", "pipe", "pipe"] };
  const child = spawn(process.execPath, [join(project, manifest.runs.main)], options);
  machine.kill = () => child.kill("SIGKILL");
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input, crlfDelay: Infinity }).on("line", (line) => machine.log.read(line));
  }
  const [code] = await once(child, "close");
  return code;
}

const realFetch = globalThis.fetch;
const fetchFrom = (github) => (url, request) =>
  String(url).startsWith(`${github.url}/`) ? fetchDirectly(github, String(url), request) : realFetch(url, request);

let starts = 0;

/** The Action's source, in this process. Its entry is evaluated anew each time, and all that it imports only once. */
export async function importAction(machine, env) {
  machine.kill = () => {
    throw new Error("A story that kills a job needs a real process. Tell it with scenario().");
  };
  // The toolkit remembers the file of the first job's summary.
  (await import("@actions/core")).summary._filePath = undefined;
  let output = "";
  const print = (text) => (output += text);
  const main = () => import(`../../../action/main.ts?start=${++starts}`);
  const fetch = fetchFrom(machine.repository.github);
  const code = await asProcess(main, { cwd: machine.workspace, env, print, fetch });
  const lines = output.split(/\r\n?|\n/);
  for (const line of lines.at(-1) === "" ? lines.slice(0, -1) : lines) machine.log.read(line);
  return code;
}
