// What repo.ts gives, for tests in which the process is not the point: commands run in a process that is kept warm.
import { fork } from "node:child_process";
import {
  fstatSync,
  ftruncateSync,
  mkdtempSync,
  openSync,
  readFileSync,
  readSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as real from "./repo.ts";

export * from "./repo.ts";

const idle = [];
const used = new Set();

/** As `cli` of repo.ts, but with no `child` to signal and no output before the end. Its streams are files. */
export async function cli(cwd, args, { env = {}, input = "" } = {}) {
  // Each command also goes through its real front door, the built program, the first time that it is used.
  const isFirst = !used.has(args[0]);
  used.add(args[0]);
  if (isFirst) return real.cli(cwd, args, { env, input });
  const warm = idle.pop() ?? new WarmProcess();
  const result = await warm.run({ cwd, argv: [real.builtCommand, ...args], env: { ...real.cleanEnv, ...env } }, input);
  if (warm.isAlive) idle.push(warm);
  return { ...result, json: () => JSON.parse(result.stdout) };
}

/** Its `spawn` is `cli` with a process of its own. */
export function createRepo(files) {
  const repo = real.createRepo(files);
  return { ...repo, spawn: repo.cli, cli: (args, options) => cli(repo.dir, args, options) };
}

/** A process apart from the tests', because a small one starts git for a third of what a large one pays. */
class WarmProcess {
  constructor() {
    const dir = mkdtempSync(join(tmpdir(), "verify-cycles-streams-"));
    this.files = ["stdin", "stdout", "stderr"].map((name) => openSync(join(dir, name), "a+"));
    // The process reads through a descriptor of its own, so that it goes on from where it stopped.
    const stdin = openSync(join(dir, "stdin"), "r");
    this.files.push(stdin);
    rmSync(dir, { recursive: true });
    const stdio = [stdin, this.files[1], this.files[2], "ipc"];
    this.child = fork(join(import.meta.dirname, "warm-process.ts"), { env: real.cleanEnv, execArgv: [], stdio });
    // It ends by itself when this process does, and its channel closes.
    this.child.unref();
  }

  async run(command, input) {
    const [stdin, stdout, stderr, unread] = this.files;
    writeFileSync(stdin, input);
    const { promise, resolve } = Promise.withResolvers();
    this.child
      .on("message", resolve)
      .on("exit", resolve)
      .send({ ...command, timeOrigin: performance.timeOrigin + performance.now() });
    const code = await promise;
    this.child.off("message", resolve).off("exit", resolve);
    // Input that one command left must not reach the next.
    readFileSync(unread);
    return { code, stdout: take(stdout), stderr: take(stderr) };
  }

  get isAlive() {
    return this.child.exitCode === null && this.child.signalCode === null;
  }
}

function take(file) {
  const bytes = Buffer.alloc(fstatSync(file).size);
  readSync(file, bytes, 0, bytes.length, 0);
  ftruncateSync(file);
  return bytes.toString();
}
