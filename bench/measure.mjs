// Times and weighs whole Node processes, for every benchmark.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const builtCommand = join(import.meta.dirname, "../dist/cli/main.js");

const root = mkdtempSync(join(tmpdir(), "verify-cycles-bench-"));
process.on("exit", () => rmSync(root, { recursive: true, force: true }));

/** A folder that is removed when the benchmark ends. */
export const scratch = () => mkdtempSync(join(root, "part-"));

const home = scratch();

/** No model, token or git setting of the developer's reaches what is measured. */
export const cleanEnv = {
  PATH: process.env.PATH,
  HOME: home,
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "bench",
  GIT_AUTHOR_EMAIL: "bench@example.com",
  GIT_COMMITTER_NAME: "bench",
  GIT_COMMITTER_EMAIL: "bench@example.com",
};

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** Milliseconds that `node ARGS` takes, from spawn to exit. Any exit code but `status` is an error. */
export function timeOnce(args, { cwd, env, input, status = 0 } = {}) {
  const started = performance.now();
  const result = spawnSync(process.execPath, args, {
    cwd,
    env: { ...cleanEnv, ...env },
    input,
    encoding: "utf8",
    stdio: ["pipe", "ignore", "pipe"],
  });
  const ms = performance.now() - started;
  if (result.status !== status) throw new Error(`node ${args.join(" ")} exited ${result.status}: ${result.stderr}`);
  return ms;
}

/** Node arguments that make a process note its peak resident memory as it exits, and a way to read that in MiB. */
export function memoryProbe() {
  const dir = scratch();
  const [probe, answer] = [join(dir, "probe.cjs"), join(dir, "kib")];
  // On Linux, maxRSS starts from that of the parent, which may hold a whole repository.
  const kib =
    process.platform === "linux"
      ? `/VmHWM:\\s*(\\d+)/.exec(fs.readFileSync("/proc/self/status", "utf8"))[1]`
      : "String(process.resourceUsage().maxRSS)";
  const note = `fs.writeFileSync(${JSON.stringify(answer)}, ${kib})`;
  writeFileSync(probe, `const fs = require("node:fs"); process.on("exit", () => ${note});`);
  return { args: ["--require", probe], mib: () => Number(readFileSync(answer, "utf8")) / 1024 };
}

/**
 * Runs `node ARGS` in turns with `node -e 0`, so that a busy machine slows both alike. The first run, which is not
 * timed, warms the caches and gives the peak memory. Returns medians: { ms, nodeMs, times, mib }.
 */
export function measure(args, { runs = 21, ...options } = {}) {
  const probe = memoryProbe();
  timeOnce([...probe.args, ...args], options);
  const pairs = Array.from({ length: runs }, () => ({ node: timeOnce(["-e", "0"]), ours: timeOnce(args, options) }));
  const ms = median(pairs.map(({ ours }) => ours));
  const nodeMs = median(pairs.map(({ node }) => node));
  return { ms, nodeMs, times: ms / nodeMs, mib: probe.mib() };
}

/** Prints a figure beside its limit. A miss makes the benchmark exit 1. */
export function atMost(label, value, limit, unit) {
  const met = value <= limit;
  console.log(
    `${label}: ${value.toFixed(value < 20 && !Number.isInteger(value) ? 2 : 0)} ${unit} (at most ${limit})${met ? "" : " MISSED"}`,
  );
  if (!met) process.exitCode = 1;
}
