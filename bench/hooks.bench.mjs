// The hooks as whole processes. The shell hook runs before every command of an agent, the others around every turn.
import { execFileSync } from "node:child_process";
import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { atMost, builtCommand, cleanEnv, measure, median, scratch, timeOnce } from "./measure.mjs";

const CONFIG = 'agents:\n  done-commands: ["gh pr (create|ready|merge)", "git push"]\n';
const COMMANDS = { plain: "npm test", compound: 'cd src && grep -rn "total" . | head -20' };

/** Ten cycles, a config file and twenty edited files. */
function createRepository(files) {
  const dir = scratch();
  const git = (...args) => execFileSync("git", ["-c", "gc.auto=0", ...args], { cwd: dir, env: cleanEnv });
  const write = (path, text, daysAgo) => {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
    // Git rereads files that are as new as its index, which those of a real checkout are not.
    const date = Date.now() / 1000 - daysAgo * 86_400;
    utimesSync(join(dir, path), date, date);
  };
  const writeSource = (index, daysAgo) =>
    write(`src/${Math.floor(index / 30)}/${index}.ts`, `export const n${index} = ${daysAgo};\n`.repeat(40), daysAgo);

  git("init", "-qb", "main");
  write(".github/verify-cycles.yml", CONFIG, 2);
  for (let n = 0; n < 10; n++) write(`.claude/verify-cycles/${n}.md`, `# Area ${n}\n\nRun: true\nPaths: src/${n}\n`, 2);
  for (let index = 0; index < files; index++) writeSource(index, 2);
  git("add", "-A");
  git("commit", "-qm", "start");
  git("checkout", "-qb", "work");
  for (let index = 0; index < 20; index++) writeSource(index, 1);
  return dir;
}

for (const files of [300, 30_000]) {
  const cwd = createRepository(files);
  const payload = (more) => JSON.stringify({ session_id: "s", cwd, ...more });
  const ours = (args, input) => execFileSync(process.execPath, [builtCommand, ...args], { cwd, env: cleanEnv, input });
  const letsThrough = (event, input) => ours(["hook", event], input).toString() === "{}\n";
  const report = (label, event, input, limit) => {
    if (!letsThrough(event, input)) throw new Error(`${label} was not let through.`);
    const { ms, nodeMs, times, mib } = measure([builtCommand, "hook", event], { cwd, input });
    console.log(`${label}, ${files} files: ${ms.toFixed(0)} ms, beside ${nodeMs.toFixed(0)} ms for node -e 0`);
    if (files > 300) return console.log(`  ${times.toFixed(2)} times node -e 0, ${mib.toFixed(0)} MiB`);
    atMost("  time", times, limit, "times node -e 0");
    atMost("  memory", mib, 100, "MiB");
  };

  if (letsThrough("stop", payload())) throw new Error("hook stop let unverified work through.");
  ours(["run"]);
  // With a turn open, the shell hook has the most to do.
  ours(["hook", "start"], payload());
  for (const [kind, command] of Object.entries(COMMANDS)) {
    report(`hook shell on a ${kind} command`, "shell", payload({ tool_name: "Bash", tool_input: { command } }), 1.8);
  }
  report("hook stop with a good receipt", "stop", payload({ session_id: "unnoted" }), 3);

  // Whole turns, in each of which the agent edits a file and then verifies.
  const turns = Array.from({ length: 21 }, (_, turn) => {
    const start = timeOnce([builtCommand, "hook", "start"], { cwd, input: payload({ session_id: "turns" }) });
    writeFileSync(join(cwd, "src/0/0.ts"), `export const turn = ${turn};\n`);
    ours(["run"]);
    const stop = timeOnce([builtCommand, "hook", "stop"], { cwd, input: payload({ session_id: "turns" }) });
    return { start, stop };
  });
  const [start, stop] = ["start", "stop"].map((hook) => median(turns.map((turn) => turn[hook])));
  console.log(
    `hook start, ${files} files: ${start.toFixed(0)} ms, beside ${stop.toFixed(0)} ms for that turn's hook stop`,
  );
  atMost("  time", start / stop, 1, "times hook stop");
}
