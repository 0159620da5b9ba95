import { openProject, type ProjectOptions } from "../../local/project.ts";
import { isBlocked } from "../../local/report.ts";
import type { Define } from "../commands.ts";
import { addProjectFlags } from "../project-flags.ts";
import { showRun } from "../show-run.ts";

const HELP = `
The last line is the verdict:
  APPROVED                       every selected command passed (exit 0)
  NEEDS_CHECK                    they passed, and checks by people or CI remain (exit 0)
  BLOCK:<id>:<reason>            a command failed or timed out (exit 1)
  BLOCK:script-not-found:<path>  a cycle starts a script that is not there (exit 1)`;

interface Flags extends ProjectOptions {
  all?: boolean;
  json?: boolean;
}

const define: Define = (command) => {
  addProjectFlags(command)
    .argument("[id...]", "run only these cycles, whatever changed")
    .option("--all", "run every cycle, whatever changed")
    .option("--json", "print one JSON object; the commands' output goes to stderr")
    .addHelpText("after", HELP)
    .action(async (ids: string[], flags: Flags) => {
      const project = await openProject(process.cwd(), flags);
      const report = await showRun(project, flags.json ? process.stderr : process.stdout, { ids, all: flags.all });
      if (flags.json) console.log(JSON.stringify(report, null, 2));
      process.exitCode = isBlocked(report) ? 1 : 0;
    });
};

export default define;
