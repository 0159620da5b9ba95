import { getInput, setFailed } from "@actions/core";
import { messageOf, UserError } from "../src/base/problem.ts";
import { safeLine } from "../src/base/terminal-text.ts";
import { GitHubError } from "../src/sync/host/errors.ts";

try {
  const mode = getInput("mode");
  if (mode === "run") await (await import("./run.ts")).run();
  else if (mode === "merge") await (await import("./merge.ts")).merge();
  else if (mode === "select") await (await import("./select.ts")).select();
  else if (mode === "plan" || mode === "report") await (await import("./gate.ts")).gate(mode);
  else if (mode === "sweep") await (await import("./sweep.ts")).sweep();
  else
    throw new UserError(
      `"${mode}" is not a mode.`,
      "Set the input `mode` to select, plan, merge, run, report or sweep.",
    );
} catch (error) {
  // No `permissions:` can mend this, and the run cannot say so on the pull request.
  const readOnly =
    process.env.GITHUB_ACTOR === "dependabot[bot]" && error instanceof GitHubError && error.status === 403;
  setFailed(
    readOnly
      ? "GitHub gave Dependabot's run a read-only token. A sweep will start another run, and so does the comment `/verify` on the pull request."
      : safeLine(messageOf(error)),
  );
}
