import type { Command } from "commander";
import { UserError } from "../../base/problem.ts";
import { counted } from "../../base/text.ts";
import { planReplay } from "../../tools/replay/replay.ts";
import { replayLines } from "../../tools/replay/report-lines.ts";
import { CYCLES_FLAG, type JsonFlag, printJson } from "../shared/flags.ts";
import { openTerminal } from "../shared/terminal.ts";

const MAX_COMMITS = 1000;

export const HELP = `
Uses the cycles as they are now, and runs none of them. A merge counts as one change.
The model's answers are kept, so a second replay asks only about cycles that you edited.

Examples:
  verify-cycles replay --last 50 --dry-run
  verify-cycles replay v1.0..main --json`;

export function define(command: Command): void {
  command
    .argument("[revision]", "a branch, or a range such as v1.0..main", "HEAD")
    .option("-n, --last <count>", `how many commits (default: 20; of a range, all up to ${MAX_COMMITS})`)
    .option(...CYCLES_FLAG)
    .option("--dry-run", "say how many requests it would make, and make none")
    .action(replay);
}

async function replay(revision: string, flags: JsonFlag & { last?: string; cycles?: string; dryRun?: boolean }) {
  const last = Number(flags.last ?? (revision.includes("..") ? MAX_COMMITS : 20));
  if (!Number.isInteger(last) || last < 1 || last > MAX_COMMITS) {
    throw new UserError(`--last "${flags.last}" is not a number of commits.`, `Give one from 1 to ${MAX_COMMITS}.`);
  }
  const output = openTerminal(flags.json ? process.stderr : process.stdout);
  const progress = openTerminal(process.stderr);
  const endProgress = progress.progress("Reading the commits");
  const { planned, start } = await planReplay(process.cwd(), revision, last, flags.cycles).finally(endProgress);
  const { commits, requests } = planned;
  output.print([[`Replaying ${counted(commits, "commit")} takes ${counted(requests, "request")} to the model.`]]);
  if (flags.dryRun) return flags.json ? printJson({ planned }) : undefined;

  let done = 0;
  const report = await start(({ commit, subject }) =>
    progress.print([[`[${++done}/${commits}] ${commit.slice(0, 7)} ${subject}`, "dim"]]),
  );
  if (flags.json) printJson({ planned, ...report });
  else output.print([[""], ...replayLines(report)]);
}
