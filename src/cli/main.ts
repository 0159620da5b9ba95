async function main(args: string[]): Promise<void> {
  // A reader that leaves early, such as `head`, changes neither what we do nor our exit code.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  return (await import("./program.ts")).runProgram(args);
}

void main(process.argv.slice(2));
