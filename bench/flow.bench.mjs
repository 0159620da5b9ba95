// `flow check` on finished runs of 10 and 100 steps, with a config, beside a bare Node process.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { completeRun, report } from "../test/flow/artifacts.mjs";
import { atMost, builtCommand, cleanEnv, measure, scratch } from "./measure.mjs";

function finishedRun(steps) {
  const cwd = scratch();
  const run = (program, ...args) => execFileSync(program, args, { cwd, env: cleanEnv, stdio: "ignore" });
  run("git", "init", "-b", "main");
  run("git", "commit", "--allow-empty", "-m", "start");
  run("git", "switch", "-c", "work");
  const files = { ...completeRun(steps), "REPORT.md": report(["true"]) };
  const write = (path, text) => {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  };
  write(".github/verify-cycles.yml", 'flow:\n  quality-gates: ["true"]\n');
  run("git", "add", ".");
  run("git", "commit", "-m", "config");
  run("git", "branch", "-f", "main");
  for (const [path, text] of Object.entries(files)) write(path, text);
  // This leaves results of our own, so that check has its slowest job: asking git whether they still hold.
  run(process.execPath, builtCommand, "flow", "run");
  return cwd;
}

const [ten, hundred] = [10, 100].map((steps) => measure([builtCommand, "flow", "check"], { cwd: finishedRun(steps) }));
console.log(
  `10 steps: ${ten.ms.toFixed(0)} ms; 100 steps: ${hundred.ms.toFixed(0)} ms; node -e 0: ${ten.nodeMs.toFixed(0)} ms`,
);
atMost("flow check, 10 steps", ten.times, 5, "times node -e 0");
atMost("flow check, 10 steps, peak memory", ten.mib, 100, "MiB");
atMost("flow check, 100 steps", hundred.ms / ten.ms, 10, "times 10 steps");
