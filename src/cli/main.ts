#!/usr/bin/env node
const args = process.argv.slice(2);

// A reader that leaves early, such as `head`, changes neither what we do nor our exit code.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

await (await import("./program.ts")).runProgram(args);

export {};
