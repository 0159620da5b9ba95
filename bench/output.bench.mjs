// A cycle that prints 1 GB must not make us hold it, even when whoever reads our output is slower than the cycle.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { atMost, builtCommand, cleanEnv, memoryProbe, scratch } from "./measure.mjs";

const BYTES = 1e9;
const CYCLES = {
  lines: `head -c ${BYTES} < <(yes "a line of a test runner's output ✓")`,
  "one-line": `head -c ${BYTES} /dev/zero >&2`,
};

const cwd = scratch();
execFileSync("git", ["init", "-q"], { cwd, env: cleanEnv });
mkdirSync(join(cwd, ".claude/verify-cycles"), { recursive: true });

for (const [id, command] of Object.entries(CYCLES)) {
  writeFileSync(join(cwd, `.claude/verify-cycles/${id}.md`), `Run: ${command}\nWhen: always\n`);
  const probe = memoryProbe();
  const args = [...probe.args, builtCommand, "run", id];
  const child = spawn(process.execPath, args, { cwd, env: cleanEnv, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");

  await sleep(2000);
  let received = 0;
  for await (const chunk of child.stdout) received += chunk.length;
  const [code] = await exited;
  if (code !== 0 || received < BYTES) throw new Error(`run exited ${code}, and passed on ${received} bytes.`);
  atMost(`1 GB of output (${id}), to a reader that stalls at first`, probe.mib(), 200, "MiB");
}
