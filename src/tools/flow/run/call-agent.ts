import { withoutColours } from "../../../base/decode.ts";
import { describeDuration } from "../../../base/duration.ts";
import type { Problem } from "../../../base/problem.ts";
import { CONFIG_FILE } from "../../../rules/config/config.ts";
import { type CommandEnd, runCommand } from "../../../run/run-command.ts";
import type { Assignment } from "../advice/assignment.ts";
import { readArtifact, writeArtifact } from "../workspace/artifact-files.ts";
import type { Driver } from "./driver.ts";
import { beginTurn, endTurn } from "./guard-artifacts.ts";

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
function printedArtifact(stdout: string, { role, output }: Assignment): string | null {
  const title = role === "implementer" ? "SERVICE_RESULT" : role === "critic" ? "CRITIC_RESULT" : output.slice(0, -3);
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

/** Has an agent write one artifact. Returns what blocks the run, if its command is missing, fails or hangs. */
export async function callAgent(driver: Driver, assignment: Assignment, prompt: string): Promise<Problem | null> {
  const { root, settings } = driver;
  const { role, output } = assignment;
  const blocker = (cause: string) => ({ file: CONFIG_FILE, line: 1, message: `${cause}, then run "flow run" again.` });
  const command = settings.agents[role];
  if (command === undefined) return blocker(`There is no ${role}. Set flow.agents.${role} to a command`);

  let stdout = "";
  beginTurn(driver, assignment);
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
  const printed = printedArtifact(withoutColours(stdout), assignment);
  if (printed && readArtifact(root, output) === driver.state.pending?.before) writeArtifact(root, output, printed);
  endTurn(driver, { finished: result.code === 0 });
  return result.code === 0 ? null : blocker(whyFailed(result, role, settings.timeout));
}
