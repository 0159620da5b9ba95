async function main(args: string[]): Promise<void> {
  // A hook runs before each of an agent's shell commands, so it loads no argument parser.
  if (args[0] === "hook" && !args.includes("--help") && !args.includes("-h")) {
    return (await import("../agents/hook.ts")).answerHook(args.slice(1));
  }
  // A reader that leaves early, such as `head`, changes neither what we do nor our exit code.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  return (await import("./program.ts")).runProgram(args);
}

void main(process.argv.slice(2));
