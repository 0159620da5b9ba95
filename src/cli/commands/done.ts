import { spawn } from "node:child_process";
import { constants } from "node:os";
import type { Command } from "commander";
import { UserError } from "../../base/problem.ts";
import { safeLine } from "../../base/terminal-text.ts";
import { openProject } from "../../local/project.ts";
import { isBlocked } from "../../local/report.ts";
import { findUnverified } from "../../tools/agents/receipt-status.ts";
import { BASE_FLAG, printJson } from "../shared/flags.ts";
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

export function define(command: Command): void {
  command
    .usage("[options] -- <command> [argument...]")
    .argument("<command>", "what says that the work is done")
    .argument("[argument...]")
    .option(...BASE_FLAG)
    .passThroughOptions()
    .action(async (program: string, args: string[], { base, json }: { base?: string; json?: boolean }) => {
      const project = await openProject(process.cwd(), { base });
      const report = await showRun(project, process.stderr);
      // A pass is not enough if files changed meanwhile, or if --base hid part of the work.
      const refusal = isBlocked(report) ? "Fix what failed." : (await findUnverified(project.root))?.message;
      if (refusal) console.error(`verify-cycles: "${safeLine(program)}" was not run. ${refusal}`);
      const exitCode = refusal ? null : await start(program, args, json ? process.stderr.fd : process.stdout.fd);
      if (json) printJson({ ...report, refusal: refusal ?? null, exitCode });
      process.exitCode = exitCode ?? 1;
    });
}
