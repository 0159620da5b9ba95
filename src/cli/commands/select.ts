import type { Command } from "commander";
import { safeText } from "../../base/terminal-text.ts";
import { openProject, type Project, type ProjectOptions } from "../../local/project.ts";
import { selectionLines, warningLines } from "../../local/report-lines.ts";
import { select, selectionRequest } from "../../local/select.ts";
import { showPrompts } from "../../select/select-cycles.ts";
import { BASE_FLAG, CYCLES_FLAG, HEAD_FLAG, type JsonFlag, printJson } from "../shared/flags.ts";
import { openTerminal } from "../shared/terminal.ts";

export const HELP = `
The model comes from OPENAI_API_KEY, OPENAI_BASE_URL and VERIFY_CYCLES_MODEL, or from
VERIFY_CYCLES_MODEL_COMMAND (such as "claude -p"). With none, every cycle that its
Paths: cannot decide is selected.`;

export function define(command: Command): void {
  command
    .option(...BASE_FLAG)
    .option(...HEAD_FLAG)
    .option(...CYCLES_FLAG)
    .option("--show-prompt", "print what would be sent to the model, and send nothing")
    .action(async (flags: ProjectOptions & JsonFlag & { showPrompt?: boolean }) => {
      const project = await openProject(process.cwd(), flags);
      if (flags.showPrompt) return printPrompts(project, flags);
      const terminal = openTerminal(flags.json ? process.stderr : process.stdout);
      const report = await select(project).finally(terminal.progress("Selecting cycles"));
      if (flags.json) printJson(report);
      else terminal.print([...selectionLines(project, report), ...warningLines(report)]);
    });
}

async function printPrompts(project: Project, { json }: JsonFlag): Promise<void> {
  const prompts = await showPrompts(selectionRequest(project));
  if (json) return printJson({ prompts, warnings: project.warnings });
  if (prompts.length === 0)
    console.error('Nothing would be sent. "verify-cycles select" says what decides each cycle.');
  for (const [index, prompt] of prompts.entries()) {
    if (prompts.length > 1) console.error(`Request ${index + 1} of ${prompts.length}:`);
    // A file or a pipe gets the exact text. A terminal or a CI log would obey what is in it.
    process.stdout.write(process.stdout.isTTY || process.env.GITHUB_ACTIONS ? safeText(prompt) : prompt);
  }
}
