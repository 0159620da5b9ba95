import { spawn } from "node:child_process";
import { constants } from "node:os";
import type { Command } from "commander";
import { attempt } from "../../base/attempt.ts";
import { UserError } from "../../base/problem.ts";
import { findInvocations } from "../../base/shell/find-invocations.ts";
import { shellWord } from "../../base/shell/shell-word.ts";
import { safeLine } from "../../base/terminal-text.ts";
import type { Range } from "../../change/git-change.ts";
import { openProject } from "../../local/project.ts";
import { isBlocked } from "../../local/report.ts";
import type { Wanted } from "../../local/select.ts";
import { inPlainWords } from "../../tools/agents/plain-words.ts";
import { findUnverified } from "../../tools/agents/receipt-status.ts";
import { THIS_MACHINE } from "../../tools/agents/this-machine.ts";
import { findUnshipped } from "../../tools/agents/what-ships.ts";
import { BASE_FLAG, type JsonFlag, printJson, SKIP_FLAG } from "../shared/flags.ts";
import { showRun } from "../shared/show-run.ts";

export const HELP = `
Example: verify-cycles done -- gh pr create --fill
The cycles report on stderr, so stdout is the command's own. The exit code is the command's, or 1 if it was not run.
With --json, the command's output goes to stderr too.`;

/** As a shell would: with the user's terminal and environment, and 128 plus the number of a fatal signal. */
function start(program: string, args: string[], stdout: 1 | 2): Promise<number> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { stdio: ["inherit", stdout, "inherit"] });
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
    child.on("close", (code, signal) => resolve(signal ? 128 + constants.signals[signal] : (code ?? 1)));
    child.on("error", (error) => {
      const cause = `The cycles passed, but "${safeLine(program)}" could not be started (${safeLine(error.message)}).`;
      reject(new UserError(cause, 'Check its name. For shell syntax, use: done -- sh -c "…"'));
    });
  });
}

/** A pass is not enough if files changed meanwhile, if --base hid part of the work, or if other content would ship. */
async function whyNotDone(root: string, words: string[]): Promise<string | undefined> {
  const unverified = await findUnverified(root);
  if (unverified) return unverified.message;
  const line = attempt(() => findInvocations(words.map(shellWord).join(" "), process.cwd(), THIS_MACHINE)) ?? [];
  return findUnshipped(root, line.map(inPlainWords));
}

export function define(command: Command): void {
  command
    .usage("[options] -- <command> [argument...]")
    .argument("<command>", "what says that the work is done")
    .argument("[argument...]")
    .option(...BASE_FLAG)
    .option(...SKIP_FLAG)
    .passThroughOptions()
    .action(async (program: string, args: string[], { base, json, skip }: Range & JsonFlag & Wanted) => {
      const project = await openProject(process.cwd(), { base });
      const report = await showRun(project, process.stderr, { skip, afresh: true });
      const refusal = isBlocked(report) ? "Fix what failed." : await whyNotDone(project.root, [program, ...args]);
      if (refusal) console.error(`verify-cycles: "${safeLine(program)}" was not run. ${refusal}`);
      const exitCode = refusal ? null : await start(program, args, json ? process.stderr.fd : process.stdout.fd);
      if (json) printJson({ ...report, refusal: refusal ?? null, exitCode });
      process.exitCode = exitCode ?? 1;
    });
}
