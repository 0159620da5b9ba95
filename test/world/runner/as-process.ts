import { Console } from "node:console";
import { syncBuiltinESMExports } from "node:module";
import { Writable } from "node:stream";
import timers from "node:timers/promises";

let isTaken = false;

/**
 * Runs `main` as if this process had been started for it, with that folder and environment, and returns its exit code.
 * What it prints goes to `print`, and its requests to `fetch`. It has no input, and no signal can reach it. Given
 * `wait`, it calls that instead of sleeping, and gives the process back until that is done.
 */
export async function asProcess(main, { cwd, env, print, fetch, wait }) {
  const streams = { stdout: streamTo(print), stderr: streamTo(print) };
  let own = { cwd, env };
  let leave;

  function enter() {
    if (isTaken) throw new Error("Only one program at a time can run in this process. Use a real one for the other.");
    isTaken = true;
    const before = { cwd: process.cwd(), env: { ...process.env } };
    const restorers = [
      ...(wait ? [replaceSleep(pause)] : []),
      replace(process, "stdout", streams.stdout),
      replace(process, "stderr", streams.stderr),
      replace(globalThis, "console", new Console(streams)),
      replace(globalThis, "fetch", fetch),
    ];
    leave = () => {
      process.exitCode = undefined;
      moveTo(before);
      for (const restore of restorers.reverse()) restore();
      isTaken = false;
    };
    moveTo(own);
    process.exitCode = own.exitCode;
  }

  function pause(ms) {
    own = { cwd: process.cwd(), env: { ...process.env }, exitCode: process.exitCode };
    leave();
    return wait(ms).finally(enter);
  }

  enter();
  try {
    await main();
    return Number(process.exitCode ?? 0);
  } finally {
    leave();
  }
}

/** Puts `sleep` in the place of `setTimeout` from node:timers/promises, until the returned function is called. */
export function replaceSleep(sleep) {
  const restore = replace(timers, "setTimeout", sleep);
  syncBuiltinESMExports();
  return () => {
    restore();
    syncBuiltinESMExports();
  };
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
