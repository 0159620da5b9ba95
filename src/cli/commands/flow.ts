import { type Command, Option } from "commander";
import { safeLine, safeText } from "../../base/terminal-text.ts";
import { recallConfig } from "../../local/recall-config.ts";
import { BOUNDARIES, type Boundary } from "../../rules/config/flow-settings.ts";
import { describeReport } from "../../tools/flow/advice/describe-report.ts";
import type { FlowReport } from "../../tools/flow/gates/outcome.ts";
import { checkWorkingTree, openWorkspace } from "../../tools/flow/workspace/check-working-tree.ts";
import type { FlowWorkspace } from "../../tools/flow/workspace/run-state.ts";
import type { Begun } from "../../tools/flow/workspace/start.ts";
import { type JsonFlag, printJson, printResult } from "../shared/flags.ts";

const say = (line: string) => void process.stderr.write(`${safeLine(line)}\n`);

function showReport(report: FlowReport, flags: JsonFlag): void {
  printResult(flags, report, describeReport(report));
  process.exitCode = report.outcome === "SUCCESS" ? 0 : 1;
}

async function exclusively<T>(work: (workspace: FlowWorkspace) => Promise<T>): Promise<T> {
  const workspace = await openWorkspace(process.cwd());
  const { withLock } = await import("../../tools/flow/run-lock.ts");
  // For `flow check`, which writes nothing itself.
  await recallConfig(workspace.root, { keep: true });
  return withLock(workspace.root, () => work(workspace));
}

async function showBegun(begun: Begun, flags: JsonFlag): Promise<void> {
  if ("refused" in begun) return showReport(begun.refused, flags);
  const { id, restart } = begun.run;
  if (flags.json) return printJson({ runId: id, ...(await checkWorkingTree(process.cwd())) });
  console.log(restart ? `Restarted from ${restart.from} as ${id}.` : `Started ${id}, with a TASK.md to fill in.`);
  if (begun.kept) console.log(`The earlier artifacts are kept in ${begun.kept}.`);
  console.log('Go on with "verify-cycles flow next", or have the agents do it with "verify-cycles flow run".');
}

export function define(flow: Command): void {
  const command = (usage: string, description: string) => flow.command(usage).description(description);

  command("start <request>", "Begin a run: preflight, a run id, the journal and a TASK.md to fill in")
    .option("--run-id <id>", "name the run")
    .option("--replace", "set an unfinished run aside")
    .action(async (request: string, flags: JsonFlag & { runId?: string; replace?: boolean }) => {
      const { startRun } = await import("../../tools/flow/workspace/start.ts");
      await showBegun(await exclusively((workspace) => startRun(workspace, request, flags)), flags);
    });

  command("check", "Judge the artifacts as they stand")
    .option("--run", "first run the quality gates, the commands in each definition of done, and the cycles")
    .action(async (flags: JsonFlag & { run?: boolean }) => {
      if (!flags.run) return showReport(await checkWorkingTree(process.cwd()), flags);
      const { runAndCheck } = await import("../../tools/flow/check-by-hand.ts");
      showReport((await runAndCheck(process.cwd(), { say })).report, flags);
    });

  command("next", "Run the checks that are due, and say the next thing to do, for an agent or a person")
    .option("--pr <number>", "the pull request whose rejection to follow (default: this branch's)")
    .option("--offline", "do not ask GitHub about a rejection")
    .action(async (flags: JsonFlag & { pr?: string; offline?: boolean }) => {
      const { nextAction } = await import("../../tools/flow/next.ts");
      const localGitHub = () => import("../../github/user/local-github.ts");
      const pr = flags.pr === undefined ? undefined : (await localGitHub()).readPullNumber(flags.pr);
      const next = await nextAction(process.cwd(), { ...flags, pr });
      printResult(flags, next, next.text);
    });

  command("run", "Drive the configured agents to an outcome, or resume doing so")
    .option("--verbose", "show what the agents and the checks print")
    .action(async (flags: JsonFlag & { verbose?: boolean }) => {
      const { runFlow } = await import("../../tools/flow/run/run-flow.ts");
      const onOutput = flags.verbose ? (text: string) => void process.stderr.write(safeText(text)) : undefined;
      showReport(await exclusively((workspace) => runFlow(workspace, { say, onOutput })), flags);
    });

  command("restart <reason>", "Begin a new run from a phase, keeping the old artifacts as references")
    .addOption(new Option("--from <phase>", "the phase to make again").choices(BOUNDARIES).makeOptionMandatory())
    .option("--run-id <id>", "name the new run")
    .action(async (reason: string, flags: JsonFlag & { from: Boundary; runId?: string }) => {
      const { restartRun } = await import("../../tools/flow/workspace/start.ts");
      await showBegun(await exclusively((workspace) => restartRun(workspace, { ...flags, reason })), flags);
    });
}
