// The stand-in agent as a shell script that has the test's process do its work, for a tenth of what starting Node costs.
import { execFileSync } from "node:child_process";
import { closeSync, constants, openSync, readFileSync, writeFileSync, writeSync } from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { takeTurn } from "./agent-turn.mjs";

const RELAY = `cat > "$1/prompt"
env > "$1/env"
echo "$$ $PWD" > "$1/asks"
read -r ending < "$1/answers"
cat "$1/stdout"
cat "$1/stderr" >&2
$ending
`;

/** Answers the agent's turns until the test ends, and returns the words of its command. */
export function relayedAgent(folder) {
  const file = (name) => join(folder, name);
  writeFileSync(file("relay.sh"), RELAY);
  execFileSync("mkfifo", [file("asks"), file("answers")]);
  // Open at both ends, so that neither side waits for the other to open it.
  const [asks, answers] = ["asks", "answers"].map((name) => openSync(file(name), constants.O_RDWR));
  const input = new Socket({ fd: asks, writable: false });
  onTestFinished(() => {
    input.destroy();
    closeSync(answers);
  });

  createInterface({ input }).on("line", (line) => {
    const [, pid, cwd] = /^(\d+) (.*)$/.exec(line);
    const variables = readFileSync(file("env"), "utf8").matchAll(/^(\w+)=(.*)$/gm);
    const env = Object.fromEntries(variables.map(([, name, value]) => [name, value]));
    const turn = takeTurn(folder, { cwd, env, prompt: readFileSync(file("prompt"), "utf8"), pid: Number(pid) });
    for (const stream of ["stdout", "stderr"]) writeFileSync(file(stream), turn[stream]);
    writeSync(answers, turn.hang ? "exec sleep 1000\n" : `exit ${turn.exit}\n`);
  });
  return ["sh", file("relay.sh"), folder];
}
