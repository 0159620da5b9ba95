import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { messageOf } from "../base/problem.ts";
import { safeText } from "../base/terminal-text.ts";
import { COMMANDS, type CommandFile } from "./commands.ts";
import { printJson } from "./shared/flags.ts";

const DESCRIPTION = "Runs the checks that a change calls for. They are markdown files in .claude/verify-cycles/.";

const START = `
Start with "verify-cycles init", then "verify-cycles run".
Exit 0: nothing blocks. 1: blocked. 2: could not run.`;

export async function runProgram(args: string[], loadCommand: (name: string) => Promise<CommandFile>): Promise<void> {
  // A reader that leaves early, such as `head`, changes neither what we do nor our exit code.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

  const wanted = args[0] === "help" ? args[1] : args[0];
  const program = new Command("verify-cycles")
    .description(DESCRIPTION)
    .version(manifest.version)
    .addHelpText("after", START)
    .showHelpAfterError("Add --help to see what is accepted.")
    .exitOverride()
    .enablePositionalOptions();

  try {
    const match = Object.entries(COMMANDS).find(([name]) => name === wanted);
    if (match) {
      const { define, HELP = "" } = await loadCommand(match[0]);
      const command = program.command(match[0]).description(match[1]).addHelpText("after", HELP);
      define(command);
      const leaves = command.commands.length > 0 ? command.commands : [command];
      // These two speak a protocol of their own.
      if (wanted !== "hook" && wanted !== "mcp")
        for (const leaf of leaves) leaf.option("--json", "print one JSON object");
    } else for (const [name, summary] of Object.entries(COMMANDS)) program.command(name).description(summary);
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    reportError(error, args);
  }
}

function reportError(error: unknown, args: string[]): void {
  // The parser also throws after --help and --version, and has printed what it had to say.
  const fromParser = error instanceof CommanderError;
  if (fromParser && error.exitCode === 0) return;
  process.exitCode = 2;
  if (!fromParser) console.error(`verify-cycles: ${safeText(messageOf(error))}`);
  const ownArgs = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  if (ownArgs.includes("--json")) printJson({ error: messageOf(error).replace(/^error: /, "") });
}
