import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { withoutColours } from "../../../base/decode.ts";
import { digest } from "../../../base/digest.ts";
import { describeDuration } from "../../../base/duration.ts";
import type { Problem } from "../../../base/problem.ts";
import { CONFIG_FILE } from "../../../rules/config/config.ts";
import { type CommandEnd, runCommand } from "../../../run/run-command.ts";
import { type Assignment, titleOf } from "../advice/instructions.ts";
import {
  acceptedFolder,
  LOOSE_ROUNDS,
  PLAN,
  ROOT_ARTIFACTS,
  RUN_FILE,
  referencesFolder,
  STEP,
  stepsFolder,
  TASK,
} from "../artifacts/layout.ts";
import { type FlowPhase, noLaterThan } from "../gates/outcome.ts";
import { moveArtifact, readArtifact, writeArtifact } from "../workspace/artifact-files.ts";
import { type Driver, remember } from "../workspace/run-state.ts";

const MAX_ANSWER = 1024 * 1024;

function environment({ run }: Driver, assignment: Assignment): NodeJS.ProcessEnv {
  const turn = "round" in assignment ? assignment : null;
  const step = turn?.standing.step;
  return {
    // Unlike a cycle, an agent is the user's own command, and needs their model keys.
    ...process.env,
    VERIFY_CYCLES_FLOW: "1",
    VERIFY_CYCLES_FLOW_ROLE: assignment.role,
    VERIFY_CYCLES_FLOW_RUN: run,
    VERIFY_CYCLES_FLOW_PHASE: assignment.phase,
    VERIFY_CYCLES_FLOW_OUTPUT: assignment.output,
    VERIFY_CYCLES_FLOW_STEP: step?.id ?? "",
    VERIFY_CYCLES_FLOW_ROUND: String(turn?.round ?? ""),
    VERIFY_CYCLES_FLOW_AGENT: (turn && step?.[turn.role]) ?? "",
    VERIFY_CYCLES_FLOW_MODEL: (turn && step?.models[turn.role]) ?? "",
  };
}

/** An agent that may not write files can print its artifact, with words or a fence around it. */
function printedArtifact(stdout: string, title: string): string | null {
  const start = [...stdout.matchAll(new RegExp(`^# +${title}\\b`, "gim"))].at(-1)?.index;
  if (start === undefined) return null;
  const text = stdout.slice(start);
  const fence = /(?:^|\n)(`{3,})\w*\s*$/.exec(stdout.slice(Math.max(0, start - 100), start))?.[1];
  const end = fence ? text.lastIndexOf(`\n${fence}`) : -1;
  return `${(end < 0 ? text : text.slice(0, end)).trimEnd()}\n`;
}

function whyFailed({ code, timedOut, tail }: CommandEnd, role: string, timeout: number): string {
  if (timedOut)
    return `The ${role} did not finish in ${describeDuration(timeout)}. Raise flow.timeout or see why it hangs`;
  const said = tail.trim() === "" ? "" : `, saying "${tail.trim().slice(-500)}"`;
  if (code === 127) return `The ${role}'s command was not found${said}. Install it or correct flow.agents.${role}`;
  return `The ${role} ${code === null ? "was ended by a signal" : `failed with exit code ${code}`}${said}. Fix that`;
}

const isRoundFile = (path: string): boolean => /\/cycle-\d+-(service|checks|critic)\.md$/.test(path);

function filesBelow(root: string, folder: string): string[] {
  if (!existsSync(join(root, folder))) return [];
  const names = readdirSync(join(root, folder), { recursive: true, encoding: "utf8" });
  return names.map((name) => `${folder}/${name.replaceAll("\\", "/")}`);
}

/** A digest of each artifact that an agent must leave alone while it writes `output`. */
function otherArtifacts({ root, run }: Driver, phase: FlowPhase, output: string): Record<string, string> {
  const rounds = [stepsFolder(run), LOOSE_ROUNDS].flatMap((folder) => filesBelow(root, folder));
  const atRoot = ROOT_ARTIFACTS.filter((name) => name !== STEP || phase !== "implementation");
  const paths = [...atRoot, RUN_FILE, ...filesBelow(root, acceptedFolder(run)), ...rounds.filter(isRoundFile)];
  const others = paths.filter((path) => path !== output);
  return Object.fromEntries(others.map((path) => [path, digest(readArtifact(root, path))]));
}

/** Ends the pending turn, if there is one. Any other artifact that changed during it fails the gate. */
export function endTurn(driver: Driver, { finished }: { finished: boolean }): void {
  const { root, run, state } = driver;
  if (!state.pending) return;
  const { phase, output, before, others } = state.pending;
  // An agent may write its round in the other folder that rounds are kept in.
  const loose = output.replace(stepsFolder(run), LOOSE_ROUNDS);
  if (loose !== output && !(loose in others)) moveArtifact(root, loose, output);
  // What an agent wrote before it failed or was cut off may look whole, so it is kept aside and never judged.
  if (!finished && readArtifact(root, output) !== before) {
    moveArtifact(root, output, `${referencesFolder(run)}/unfinished-${Date.now()}-${output.split("/").at(-1)}`);
    if (before !== null) writeArtifact(root, output, before);
  }

  const now = otherArtifacts(driver, phase, output);
  const touched = Object.keys({ ...others, ...now }).filter((path) => others[path] !== now[path]);
  const earliest = touched.includes(TASK) ? "task" : touched.includes(PLAN) ? "plan" : "implementation";
  const message = `This was changed outside its own phase, while ${output} was being written. Restart the run.`;
  const problems = touched.map((file) => ({ file, line: 1, message }));
  const violation = touched.length > 0 ? { phase, from: noLaterThan(earliest, phase), problems } : null;
  remember(driver, { pending: null, violation });
}

/** Has an agent write one artifact. Returns what blocks the run, if its command is missing, fails or hangs. */
export async function callAgent(driver: Driver, assignment: Assignment, prompt: string): Promise<Problem | null> {
  const { root, settings } = driver;
  const { phase, role, output } = assignment;
  const blocker = (cause: string) => ({ file: CONFIG_FILE, line: 1, message: `${cause}, then run "flow run" again.` });
  const command = settings.agents[role];
  if (command === undefined) return blocker(`There is no ${role}. Set flow.agents.${role} to a command`);

  let stdout = "";
  const before = readArtifact(root, output);
  remember(driver, { pending: { phase, output, before, others: otherArtifacts(driver, phase, output) } });
  const result = await runCommand(command, {
    cwd: root,
    timeoutMs: settings.timeout,
    input: `${prompt}\n\nIf you cannot write that file, print it instead.\n`,
    env: environment(driver, assignment),
    onOutput(text, stream) {
      if (stream === "stdout") stdout = (stdout + text).slice(-MAX_ANSWER);
      return driver.onOutput?.(text, stream);
    },
  });
  const printed = printedArtifact(withoutColours(stdout), titleOf(assignment));
  if (printed && readArtifact(root, output) === before) writeArtifact(root, output, printed);
  endTurn(driver, { finished: result.code === 0 });
  return result.code === 0 ? null : blocker(whyFailed(result, role, settings.timeout));
}
