// A stand-in for a coding agent. It does its role's work well, unless the script in its folder says otherwise.
// It and its artifacts are JavaScript, since stripping types would more than double the time of each turn.
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { critic, fileOf, plan, report, service, TASK } from "./artifacts.mjs";

/** Does the work of the process `pid`, and returns what that is to print and how it is to end. */
export function takeTurn(folder, { cwd, env, prompt, pid }) {
  const variable = (name) => env[`VERIFY_CYCLES_FLOW_${name}`];
  const [role, step, output] = ["ROLE", "STEP", "OUTPUT"].map(variable);
  const key = role === "planner" ? output : variable("PHASE") === "plan" ? "plan critic" : role;

  const earlier = readFileSync(join(folder, "calls"), "utf8").split("\n").filter(Boolean).map(JSON.parse);
  const turns = JSON.parse(readFileSync(join(folder, "script"), "utf8"))[key] ?? [{}];
  // The last turn of a script repeats.
  const turn = turns[earlier.filter((call) => call.key === key).length] ?? turns.at(-1);

  function write(path, text) {
    mkdirSync(dirname(resolve(cwd, path)), { recursive: true });
    writeFileSync(resolve(cwd, path), text);
  }

  function review() {
    const checks = readFileSync(resolve(cwd, output.replace("critic", "checks")), "utf8").split("- Outside")[0];
    const changed = [...checks.matchAll(/- `(.+)`/g)].map((match) => match[1]);
    return critic(
      [...new Set([fileOf(step), ...changed])].filter((file) => file !== turn.overlook),
      turn,
    );
  }

  const artifacts = {
    "TASK.md": () => TASK,
    "PLAN.md": () => plan(),
    "plan critic": () => critic(["PLAN.md"], turn),
    implementer: () => service(step),
    critic: review,
    reporter: () => report([...prompt.matchAll(/^> {3}- `(.+)` -> /gm)].map((match) => match[1])),
  };
  const text = turn.text ?? artifacts[key]();
  if (role === "implementer") write(fileOf(step), `// call ${earlier.length}\n`);
  for (const [path, content] of Object.entries(turn.write ?? {})) write(path, content);
  if (!turn.print && text !== "") write(output, text);

  const call = { key, name: `${key} ${step} ${variable("ROUND")}`.trim(), prompt, pid, env };
  appendFileSync(join(folder, "calls"), `${JSON.stringify(call)}\n`);
  return {
    stdout: turn.print ? `Here it is:\n\n\`\`\`markdown\n${text}\`\`\`\nAnything else?\n` : "",
    stderr: turn.exit ? "out of credit\n" : "",
    exit: turn.exit ?? 0,
    hang: turn.hang,
  };
}
