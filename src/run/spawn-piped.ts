import { type ChildProcess, type SpawnOptions, spawn, spawnSync } from "node:child_process";
import { closeSync, constants, mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable } from "node:stream";

export interface Piped {
  child: ChildProcess;
  outputs: { name: "stdout" | "stderr"; stream: Readable }[];
}

interface PipeOptions extends Omit<SpawnOptions, "stdio"> {
  input: string | undefined;
  /** One pipe for both outputs where that can be had, which keeps their order. */
  merged: boolean;
}

const OUTPUTS = ["stdout", "stderr"] as const;

/** Node's "pipes" are sockets, and Linux cannot open those by name: `echo x > /dev/stderr` would fail in a cycle. */
export function spawnPiped(file: string, args: string[], options: PipeOptions): Piped {
  const onFifos = process.platform === "linux" && spawnOnFifos(file, args, options);
  if (onFifos) return onFifos;
  const child = spawn(file, args, options);
  // A command is free not to read its input.
  child.stdin.on("error", () => {}).end(options.input);
  return { child, outputs: OUTPUTS.map((name) => ({ name, stream: child[name] })) };
}

/** Null where no FIFO can be made. */
function spawnOnFifos(file: string, args: string[], { input, merged, ...options }: PipeOptions): Piped | null {
  const dir = mkdtempSync(join(tmpdir(), "verify-cycles-"));
  const theirs: number[] = [];
  try {
    const names = OUTPUTS.slice(0, merged ? 1 : 2);
    if (spawnSync("mkfifo", names, { cwd: dir }).status !== 0) return null;
    writeFileSync(join(dir, "stdin"), input ?? "");
    theirs.push(openSync(input === undefined ? "/dev/null" : join(dir, "stdin"), "r"));

    const outputs = names.map((name) => {
      // Our end first: opening the other one waits for a reader.
      const fd = openSync(join(dir, name), constants.O_RDONLY | constants.O_NONBLOCK);
      theirs.push(openSync(join(dir, name), "w"));
      return { name, stream: new Socket({ fd, writable: false }) };
    });
    return { child: spawn(file, args, { ...options, stdio: [theirs[0], theirs[1], theirs.at(-1)] }), outputs };
  } finally {
    for (const fd of theirs) closeSync(fd);
    rmSync(dir, { recursive: true });
  }
}
