import { Console } from "node:console";
import { Writable } from "node:stream";

let isTaken = false;

/**
 * Runs `main` as if this process had been started for it, with that folder and environment, and returns its exit code.
 * What it prints goes to `print`, and its requests to `fetch`. It has no input, and no signal can reach it.
 */
export async function asProcess(main, { cwd, env, print, fetch }) {
  if (isTaken) throw new Error("Only one program at a time can run in this process. Use a real one for the other.");
  isTaken = true;
  const before = { cwd: process.cwd(), env: { ...process.env } };
  const streams = { stdout: streamTo(print), stderr: streamTo(print) };
  const restorers = [
    replace(process, "stdout", streams.stdout),
    replace(process, "stderr", streams.stderr),
    replace(globalThis, "console", new Console(streams)),
    replace(globalThis, "fetch", fetch),
  ];
  try {
    moveTo({ cwd, env });
    await main();
    return Number(process.exitCode ?? 0);
  } finally {
    process.exitCode = undefined;
    moveTo(before);
    for (const restore of restorers) restore();
    isTaken = false;
  }
}

/** `process.env` is changed in place, since Node itself reads the real environment. */
function moveTo({ cwd, env }) {
  process.chdir(cwd);
  for (const name of Object.keys(process.env)) if (env[name] === undefined) delete process.env[name];
  for (const [name, value] of Object.entries(env)) if (value !== undefined) process.env[name] = value;
}

function replace(owner, name, value) {
  const original = Object.getOwnPropertyDescriptor(owner, name);
  Object.defineProperty(owner, name, { value, configurable: true, writable: true });
  return () => Object.defineProperty(owner, name, original);
}

function streamTo(take) {
  return new Writable({
    write(bytes, _, done) {
      take(bytes.toString());
      done();
    },
  });
}
