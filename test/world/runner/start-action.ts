// The two ways to start the Action on a machine. Each fills the machine's log, and returns the exit code.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { parse } from "yaml";
import { fetchDirectly } from "../../stand-in/server.ts";
import { project } from "../project.ts";
import { asProcess } from "./as-process.ts";

export const manifest = parse(readFileSync(join(project, "action.yml"), "utf8"));
const builtAction = join(project, manifest.runs.main);

const isSelect = (env) => env.INPUT_MODE === "select";

/** The built Action, as GitHub starts it. No other job runs meanwhile, so a select step has nothing to wait for. */
export function spawnAction(machine, env, main = builtAction) {
  const preload = isSelect(env) ? ["--import", import.meta.resolve("./no-waits.ts")] : [];
  return spawnOn(machine, [process.execPath, ...preload, main], { cwd: machine.workspace, env });
}

/** Whatever the folder holds when the step starts. A rule saves the process if that is what the build made. */
export function startCopy(machine, env, uses, startBuilt) {
  const folder = join(machine.workspace, uses);
  if (!existsSync(join(folder, "action.yml"))) {
    machine.log.write(`##[error]Can't find 'action.yml' under '${uses}'.`);
    return 1;
  }
  const { main } = parse(readFileSync(join(folder, "action.yml"), "utf8")).runs;
  const [code, built] = [folder, join(project, "dist/cli/action")].map((place) => join(place, main));
  const isBuilt = existsSync(built) && readFileSync(code).equals(readFileSync(built));
  return isBuilt && startBuilt === importAction ? importAction(machine, env) : spawnAction(machine, env, code);
}

export async function spawnOn(machine, [program, ...args], options) {
  const child = spawn(program, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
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

/** The Actions toolkit remembers the file of the first job's summary, so every job of this process gets that one. */
const summaryFile = join(tmpdir(), `verify-cycles-summary-${randomUUID()}`);
let starts = 0;

/** The built Action, in this process. Its entry is evaluated anew each time, and all that it imports only once. */
export async function importAction(machine, given) {
  machine.kill = () => {
    throw new Error("A story that kills a job needs a real process. Tell it with scenario().");
  };
  writeFileSync(summaryFile, "");
  const env = { ...given, GITHUB_STEP_SUMMARY: summaryFile };
  let output = "";
  const print = (text) => (output += text);
  const main = () => import(`${pathToFileURL(builtAction).href}?start=${++starts}`);
  const { github } = machine.repository;
  const wait = async (ms) => {
    const summary = readFileSync(summaryFile);
    github.advance(ms);
    await machine.race?.();
    writeFileSync(summaryFile, summary);
  };
  const code = await asProcess(main, {
    cwd: machine.workspace,
    env,
    print,
    fetch: fetchFrom(github),
    wait: isSelect(env) ? wait : undefined,
  });
  renameSync(summaryFile, given.GITHUB_STEP_SUMMARY);
  const lines = output.split(/\r\n?|\n/);
  for (const line of lines.at(-1) === "" ? lines.slice(0, -1) : lines) machine.log.read(line);
  return code;
}
