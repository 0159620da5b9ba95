import type { Command } from "commander";
import { safeText } from "../../base/terminal-text.ts";
import { inspectPull } from "../../github/user/inspect.ts";
import { readPullNumber } from "../../github/user/local-github.ts";
import { feedbackOf, renderFeedback } from "../../render/feedback.ts";
import { phaseGates } from "../../tools/flow/phase-gates.ts";
import { type JsonFlag, PULL_ARGUMENT, printResult } from "../shared/flags.ts";

export const HELP = `
Written for a coding agent to act on; quoted text is marked as data.
Exit 1 if there is something to fix, and 0 if there is not.`;

export function define(command: Command): void {
  command.argument(...PULL_ARGUMENT, readPullNumber).action(async (pr: number | undefined, flags: JsonFlag) => {
    const { assessment } = await inspectPull(process.cwd(), pr, phaseGates);
    const feedback = feedbackOf(assessment);
    printResult(flags, feedback, safeText(renderFeedback(feedback)));
    process.exitCode = assessment.verdict.state === "failure" ? 1 : 0;
  });
}
