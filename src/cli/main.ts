import type { CommandFile } from "./commands.ts";

const loadCommand = (name: string): Promise<CommandFile> => import(`./commands/${name}.ts`);

async function main(args: string[]): Promise<void> {
  // A hook runs before each of an agent's shell commands, so it loads no argument parser.
  if (args[0] === "hook" && !args.includes("--help") && !args.includes("-h")) {
    return (await import("../tools/agents/hook.ts")).answerHook(args.slice(1));
  }
  return (await import("./program.ts")).runProgram(args, loadCommand);
}

void main(process.argv.slice(2));
