import type { Command } from "commander";
import { describeProblem } from "../../base/problem.ts";
import { safeText } from "../../base/terminal-text.ts";
import { counted } from "../../base/text.ts";
import { lint } from "../../local/lint.ts";
import { CYCLES_FLAG, printResult } from "../shared/flags.ts";

export const HELP = `
Exit 1 on a problem in a cycle or the config. A hint, such as a glob that matches no
file, may be what you meant, and does not change the exit code.`;

export function define(command: Command): void {
  command.option(...CYCLES_FLAG).action(async (flags: { cycles?: string; json?: boolean }) => {
    const report = await lint(process.cwd(), flags.cycles);
    const { cycles, warnings, problems, hints } = report;
    process.exitCode = problems.length > 0 ? 1 : 0;
    const found = problems.length > 0 ? counted(problems.length, "problem") : "no problems";
    const hintLines = hints.map((hint) => `Hint: ${describeProblem(hint)}`);
    const lines = [...warnings, ...hintLines, `${counted(cycles.length, "cycle")}, ${found}.`];
    printResult(flags, report, safeText(lines.join("\n")));
  });
}
