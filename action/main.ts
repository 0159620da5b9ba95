import { getInput, setFailed } from "@actions/core";
import { messageOf, UserError } from "../src/problem.ts";
import { safeLine } from "../src/render/terminal-text.ts";

try {
  const mode = getInput("mode");
  if (mode === "run") await (await import("./run.ts")).run();
  else if (mode === "plan" || mode === "report") await (await import("./gate.ts")).gate(mode);
  else throw new UserError(`"${mode}" is not a mode.`, "Set the input `mode` to plan, run or report.");
} catch (error) {
  setFailed(safeLine(messageOf(error)));
}
