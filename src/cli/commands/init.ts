import type { Command } from "commander";
import { safeText } from "../../base/terminal-text.ts";
import { findRoot } from "../../change/git.ts";
import { type SetUpOptions, setUp } from "../../tools/init/set-up.ts";
import { type JsonFlag, printResult } from "../shared/flags.ts";

export const HELP = `
It looks for Node, Python, Go, Rust, Java, Ruby and Make, and uses their test and lint
commands. It asks nothing, overwrites nothing, and ends with the steps that are left.`;

export function define(command: Command): void {
  command
    .option("--action <owner/repo@ref>", "where the workflows find the Action (default: a placeholder)")
    .option("--solo", "let the author of a pull request approve it")
    .option("--ghes", "write workflows for GitHub Enterprise Server")
    .option("--runs-on <labels>", "the labels of your runners, comma separated (default: ubuntu-latest)")
    .option("--app", "write the workflow that the App dispatches, in place of the Action's own gate")
    .action(async (flags: SetUpOptions & JsonFlag) => {
      const result = await setUp(await findRoot(process.cwd()), flags);
      const { toolchains, written, kept, warnings, steps } = result;
      const lines = [
        toolchains.length > 0
          ? `Found ${toolchains.join(", ")}.`
          : "Found no toolchain. Add its set-up to the workflow yourself.",
        ...written.map((file) => `Wrote ${file}`),
        ...kept.map((file) => `Kept ${file}, which was there already`),
        ...warnings.map((warning) => `Warning: ${warning}`),
        "",
        "What is left, in this order:",
        ...steps.flatMap(({ text, command }, index) => [
          `${index + 1}. ${text}`,
          ...(command ? [`     ${command}`] : []),
        ]),
      ];
      printResult(flags, result, safeText(lines.join("\n")));
    });
}
