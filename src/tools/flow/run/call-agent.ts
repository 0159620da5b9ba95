import { readdirSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../../../base/attempt.ts";
import { withoutColours } from "../../../base/decode.ts";
import { digest } from "../../../base/digest.ts";
import { describeDuration } from "../../../base/duration.ts";
import { CONFIG_FILE } from "../../../rules/config/config.ts";
import { type CommandEnd, runCommand } from "../../../run/run-command.ts";
import { titleOf } from "../advice/instructions.ts";
import { inRun, LOOSE_ROUNDS, PLAN, ROOT_ARTIFACTS, ROUND_FILE, RUN_FILE, STEP, TASK } from "../artifacts/layout.ts";
import type { Assignment } from "../gates/check-flow.ts";
import { type FlowPhase, noLaterThan } from "../gates/outcome.ts";
import { moveArtifact, readArtifact, writeArtifact } from "../workspace/artifact-files.ts";
import { type Driver, remember } from "../workspace/run-state.ts";

const MAX_ANSWER = 1024 * 1024;

/** Unlike a cycle, an agent is the user's own command, and needs their model keys. */
function environment({ run }: Driver, phase: FlowPhase, { role, output, standing }: Assignment): NodeJS.ProcessEnv {
  const { step, turn } = (phase === "implementation" && standing) || {};
  const named = role === "implementer" || role === "critic";
  const who = named ? { AGENT: standing?.step[role], MODEL: standing?.step.models[role] } : { AGENT: "", MODEL: "" };
  const facts = { ROLE: role, RUN: run, PHASE: phase, OUTPUT: output, STEP: step?.id, ROUND: turn?.round };
  const own = Object.entries({ ...facts, ...who }).map(([key, value = ""]) => [
    `VERIFY_CYCLES_FLOW_${key}`,
    `${value}`,
  ]);
  return { ...process.env, VERIFY_CYCLES_FLOW: "1", ...Object.fromEntries(own) };
}

/** A line in which an agent turns from its artifact to its reader. */
const CHATTER =
  /^(?![-*+] |\s|.*\((missing|to be confirmed))(---+$|\W{0,3}(I|Let me|Hope|Feel free|(Would|Do|If) you|(Shall|Should) I|Want me|Anything else|Done[.!]|That['’]s|Here['’]s)([ '’,:]|$)|.*\b(let me know|(is|are) ready)\b)/im;

/** An agent that may not write files can print its artifact, with words or a fence around it. */
export function printedArtifact(stdout: string, title: string): string | null {
  const start = [...stdout.matchAll(new RegExp(`^# +${title}\\b`, "gim"))].at(-1)?.index;
  if (start === undefined) return null;
  const text = stdout.slice(start);
  const fence = /(?:^|\n)(`{3,})\w*\s*$/.exec(stdout.slice(Math.max(0, start - 100), start))?.[1];
  const fences = fence ? [...text.matchAll(new RegExp(`^${fence}(\\w*) *$`, "gm"))] : [];
  // Fences inside the artifact come in pairs, so one that opens out of turn follows the artifact's end.
  const closing = fences.find((_, index) => index % 2 === 0 && fences[index + 1]?.[1]) ?? fences.at(-1);
  // With no fence, chatter can begin only after the first line of the last section.
  const last = [...text.matchAll(/^#+ .*\s+.*\n/gm)].at(-1);
  const from = last ? last.index + last[0].length : text.length;
  return `${text.slice(0, closing?.index ?? from + (CHATTER.exec(text.slice(from))?.index ?? Infinity)).trimEnd()}\n`;
}

function whyFailed({ code, timedOut, tail }: CommandEnd, role: string, timeout: number): string {
  if (timedOut)
    return `The ${role} did not finish in ${describeDuration(timeout)}. Raise flow.timeout or see why it hangs`;
  const said = tail.trim() === "" ? "" : `, saying "${tail.trim().slice(-500)}"`;
  if (code === 127) return `The ${role}'s command was not found${said}. Install it or correct flow.agents.${role}`;
  return `The ${role} ${code === null ? "was ended by a signal" : `failed with exit code ${code}`}${said}. Fix that`;
}

function filesBelow(root: string, folder: string, wanted = /./): string[] {
  const names = attempt(() => readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })) ?? [];
  return names.map((name) => `${folder}/${name.replaceAll("\\", "/")}`).filter((path) => wanted.test(path));
}

/** A digest of each artifact that an agent must leave alone while it writes `output`. */
function otherArtifacts({ root, run }: Driver, phase: FlowPhase, output: string): Record<string, string> {
  const rounds = [inRun(run, "steps"), LOOSE_ROUNDS].flatMap((folder) => filesBelow(root, folder, ROUND_FILE));
  const atRoot = ROOT_ARTIFACTS.filter((name) => name !== STEP || phase !== "implementation");
  const paths = [...atRoot, RUN_FILE, ...filesBelow(root, inRun(run, "accepted")), ...rounds];
  const others = paths.filter((path) => path !== output);
  return Object.fromEntries(others.map((path) => [path, digest(readArtifact(root, path))]));
}

/** Ends the pending turn, if there is one. Any other artifact that changed during it fails the gate. */
export function endTurn(driver: Driver, { finished }: { finished: boolean }): void {
  const { root, run, state } = driver;
  if (!state.pending) return;
  const { phase, output, before, others } = state.pending;
  // An agent may write its round in the other folder that rounds are kept in.
  const loose = output.replace(inRun(run, "steps"), LOOSE_ROUNDS);
  if (loose !== output && !(loose in others)) moveArtifact(root, loose, output);
  // What an agent wrote before it failed or was cut off may look whole, so it is kept aside and never judged.
  if (!finished && readArtifact(root, output) !== before) {
    moveArtifact(root, output, `${inRun(run, "references")}/unfinished-${Date.now()}-${output.split("/").at(-1)}`);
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
export async function callAgent(driver: Driver, phase: FlowPhase, assignment: Assignment, prompt: string) {
  const { root, settings } = driver;
  const { role, output } = assignment;
  const blocker = (cause: string) => ({ file: CONFIG_FILE, line: 1, message: `${cause}, then run "flow run" again.` });
  const command = settings.agents[role];
  if (command === undefined) return blocker(`There is no ${role}. Set flow.agents.${role} to a command`);

  let stdout = "";
  const before = readArtifact(root, output);
  remember(driver, { pending: { phase, output, before, others: otherArtifacts(driver, phase, output) } });
  const result = await runCommand(command, {
    cwd: root,
    timeoutMs: settings.timeout,
    input: `${prompt}\n\nIf you cannot write that file, print it instead, in a fence of four backticks.\n`,
    env: environment(driver, phase, assignment),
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
