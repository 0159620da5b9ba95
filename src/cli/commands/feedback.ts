import { safeText } from "../../base/terminal-text.ts";
import { inspectPull } from "../../github/user/inspect.ts";
import { readPullNumber } from "../../github/user/local-github.ts";
import { feedbackOf, renderFeedback } from "../../render/feedback.ts";
import { phaseGates } from "../../tools/flow/phase-gates.ts";
import type { Define } from "../commands.ts";
import { JSON_FLAG, PULL_ARGUMENT, printJson } from "../flags.ts";

const HELP = `
Written for a coding agent to act on; quoted text is marked as data.
Exit 1 if there is something to fix, and 0 if there is not.`;

const define: Define = (command) => {
  command
    .argument(...PULL_ARGUMENT, readPullNumber)
    .option(...JSON_FLAG)
    .addHelpText("after", HELP)
    .action(async (pr: number | undefined, { json }: { json?: boolean }) => {
      const { assessment } = await inspectPull(process.cwd(), pr, phaseGates);
      const feedback = feedbackOf(assessment);
      if (json) printJson(feedback);
      else console.log(safeText(renderFeedback(feedback)));
      process.exitCode = assessment.verdict.state === "failure" ? 1 : 0;
    });
};

export default define;
