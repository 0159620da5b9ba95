import type { Command } from "commander";
import { inspectPull } from "../../github/user/inspect.ts";
import { readPullNumber } from "../../github/user/local-github.ts";
import { explanationOf, renderExplanation } from "../../render/explanation.ts";
import { phaseGates } from "../../tools/flow/phase-gates.ts";
import { type JsonFlag, PULL_ARGUMENT, printResult } from "../shared/flags.ts";

export const HELP = `
Judges the pull request as the gate would, with your own token (GH_TOKEN, or that of gh).
It writes nothing and asks no model. Exit 0 if it is green, and 1 if it is not.`;

export function define(command: Command): void {
  command.argument(...PULL_ARGUMENT, readPullNumber).action(async (pr: number | undefined, flags: JsonFlag) => {
    const { assessment } = await inspectPull(process.cwd(), pr, phaseGates);
    const explanation = explanationOf(assessment);
    printResult(flags, explanation, renderExplanation(explanation));
    process.exitCode = assessment.verdict.state === "success" ? 0 : 1;
  });
}
