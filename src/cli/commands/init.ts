import { type Command, Option } from "commander";
import { safeText } from "../../base/terminal-text.ts";
import { findRoot } from "../../change/git.ts";
import { describeFromCi, describeUncovered } from "../../tools/init/from-ci/describe.ts";
import { fromCi } from "../../tools/init/from-ci/from-ci.ts";
import { readCi, uncovered } from "../../tools/init/from-ci/read-ci.ts";
import { type SetUpOptions, setUp } from "../../tools/init/set-up.ts";
import { describeUpdate, update } from "../../tools/init/update/update.ts";
import { type JsonFlag, printResult } from "../shared/flags.ts";

export const HELP = `
It looks for Node, Python, Go, Rust, Java, Ruby and Make, and uses their test and lint
commands. It asks nothing, overwrites nothing, and ends with the steps that are left.
With --from-ci or --update it edits your workflows, so read the diff before you commit it.`;

type Flags = SetUpOptions & JsonFlag & { fromCi?: boolean; update?: boolean };

/** The cycles come first, since they decide whether there are starters, and what the gate listens for. */
async function init(root: string, flags: Flags) {
  const ci = flags.fromCi ? await fromCi(root, flags) : undefined;
  const result = await setUp(root, flags, ci?.files);
  const { warnings = [], steps = [] } = ci ?? {};
  return {
    ...result,
    warnings: [...warnings, ...result.warnings],
    steps: [...steps, ...result.steps],
    workflows: ci?.workflows,
    uncovered: uncovered(await readCi(root)),
  };
}

export function define(command: Command): void {
  command
    .option("--from-ci", "write a cycle for each job that runs on pull requests, and let workflows skip jobs")
    .option("--action <owner/repo@ref>", "use a published Action (default: copy it to .github/actions)")
    .option("--solo", "let the author of a pull request approve it")
    .option("--ghes", "write workflows for GitHub Enterprise Server")
    .option("--runs-on <labels>", "the labels of your runners, comma separated (default: ubuntu-latest)")
    .option("--app", "write the workflow that the App dispatches, in place of the Action's own gate")
    .addOption(
      new Option("--update", "bring the generated files up to date with the cycles and this release").conflicts([
        "fromCi",
        "solo",
        "ghes",
        "runsOn",
        "app",
      ]),
    )
    .action(async (flags: Flags) => {
      if (flags.update) {
        const result = await update(await findRoot(process.cwd()), flags.action);
        return printResult(flags, result, safeText(describeUpdate(result).join("\n")));
      }
      const result = await init(await findRoot(process.cwd()), flags);
      const { toolchains, written, kept, warnings, steps } = result;
      const lines = [
        ...(result.workflows ? describeFromCi(result.workflows) : []),
        toolchains.length > 0
          ? `Found ${toolchains.join(", ")}.`
          : "Found no toolchain. Add its set-up to the workflow yourself.",
        ...written.map((file) => `Wrote ${file}`),
        ...kept.map((file) => `Kept ${file}, which was there already`),
        ...warnings.map((warning) => `Warning: ${warning}`),
        ...(flags.fromCi ? [] : describeUncovered(result.uncovered)),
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
