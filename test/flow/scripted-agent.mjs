// A stand-in for a coding agent. It does its role's work well, unless the script in its folder says otherwise.
// It and its artifacts are JavaScript, since stripping types would more than double the time of each turn.
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { critic, fileOf, plan, report, service, TASK } from "./artifacts.mjs";

const [folder] = process.argv.slice(2);
const variable = (name) => process.env[`VERIFY_CYCLES_FLOW_${name}`];
const [role, step, output] = ["ROLE", "STEP", "OUTPUT"].map(variable);
const prompt = readFileSync(0, "utf8");
const key = role === "planner" ? output : role;

const earlier = readFileSync(join(folder, "calls"), "utf8").split("\n").filter(Boolean).map(JSON.parse);
const turns = JSON.parse(readFileSync(join(folder, "script"), "utf8"))[key] ?? [{}];
// The last turn of a script repeats.
const turn = turns[earlier.filter((call) => call.key === key).length] ?? turns.at(-1);

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

function review() {
  const checks = readFileSync(output.replace("critic", "checks"), "utf8").split("- Outside")[0];
  const changed = [...checks.matchAll(/- `(.+)`/g)].map((match) => match[1]);
  return critic(
    [...new Set([fileOf(step), ...changed])].filter((file) => file !== turn.overlook),
    turn,
  );
}

const artifacts = {
  "TASK.md": () => TASK,
  "PLAN.md": () => plan(),
  implementer: () => service(step),
  critic: review,
  reporter: () => report([...prompt.matchAll(/^> {3}- `(.+)` -> /gm)].map((match) => match[1])),
};
const text = turn.text ?? artifacts[key]();
if (role === "implementer") write(fileOf(step), `// call ${earlier.length}\n`);
for (const [path, content] of Object.entries(turn.write ?? {})) write(path, content);
if (turn.print) console.log(`Here it is:\n\n\`\`\`markdown\n${text}\`\`\`\nAnything else?`);
else if (text !== "") write(output, text);

const call = { key, name: `${key} ${step} ${variable("ROUND")}`.trim(), prompt, pid: process.pid, env: process.env };
appendFileSync(join(folder, "calls"), `${JSON.stringify(call)}\n`);
if (turn.hang) setInterval(() => {}, 1000);
if (turn.exit) console.error("out of credit");
process.exitCode = turn.exit;
