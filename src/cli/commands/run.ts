import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { stagedRange } from "../../change/staged.ts";
import { openProject, type ProjectOptions } from "../../local/project.ts";
import { isBlocked } from "../../local/report.ts";
import { isForced, type Wanted } from "../../local/select.ts";
import { BASE_FLAG, CYCLES_FLAG, HEAD_FLAG, type JsonFlag, printJson, SKIP_FLAG } from "../shared/flags.ts";
import { showRun } from "../shared/show-run.ts";

export const HELP = `
The last line is the verdict:
  APPROVED                       every selected, required command passed (exit 0)
  NEEDS_CHECK                    they passed, and checks by people or CI remain (exit 0)
  BLOCK:<id>:<reason>            a command failed or timed out (exit 1)
  BLOCK:script-not-found:<path>  a cycle starts a script that is not there (exit 1)
With --json, the commands' output goes to stderr.`;

type Flags = ProjectOptions & JsonFlag & Wanted & { directory?: string; staged?: boolean; pushed?: boolean };

export function define(command: Command): void {
  command
    .option(...BASE_FLAG)
    .option(...HEAD_FLAG)
    .addOption(new Option("--staged", "verify what would be committed, and leave other edits out").conflicts("head"))
    .addOption(
      new Option("--pushed", "in a pre-push hook: verify the commits that git names on stdin").conflicts([
        "head",
        "staged",
        "cycles",
        "json",
      ]),
    )
    .option(...CYCLES_FLAG)
    .argument("[id...]", "run only these cycles, whatever changed")
    .option("--all", "run every cycle, whatever changed")
    .option(...SKIP_FLAG)
    .option("--directory <dir>", "verify the working tree that holds this folder")
    .action(async (ids: string[], flags: Flags) => {
      const wanted = { ids, all: flags.all, skip: flags.skip };
      const cwd = resolve(flags.directory ?? ".");
      if (flags.pushed) {
        const { showPush } = await import("../shared/show-push.ts");
        process.exitCode = (await showPush(cwd, flags.base, wanted)) ? 0 : 1;
        return;
      }
      const range = flags.staged ? await stagedRange(cwd, flags.base) : {};
      const project = await openProject(cwd, { ...flags, ...range, baseOptional: isForced(wanted) });
      const report = await showRun(project, flags.json ? process.stderr : process.stdout, wanted);
      if (flags.json) printJson(report);
      process.exitCode = isBlocked(report) ? 1 : 0;
    });
}
