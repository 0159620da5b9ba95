#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { messageOf } from "../problem.ts";
import { COMMANDS, type Define } from "./commands.ts";

const args = process.argv.slice(2);
const wanted = args[0] === "help" ? args[1] : args[0];
const program = new Command("verify-cycles").exitOverride().enablePositionalOptions();

try {
  for (const [name, summary] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary);
    if (name === wanted) ((await import(`./commands/${name}.ts`)) as { default: Define }).default(command);
  }
  await program.parseAsync(args, { from: "user" });
} catch (error) {
  const fromParser = error instanceof CommanderError;
  process.exitCode = fromParser && error.exitCode === 0 ? 0 : 2;
  if (!fromParser) console.error(`verify-cycles: ${messageOf(error)}`);
  if (process.exitCode === 2 && args.includes("--json")) console.log(JSON.stringify({ error: messageOf(error) }));
}
