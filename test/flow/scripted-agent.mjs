// The stand-in agent as a program of its own.
import { readFileSync } from "node:fs";
import { takeTurn } from "./agent-turn.mjs";

const { env, pid } = process;
const turn = takeTurn(process.argv[2], { cwd: process.cwd(), env, prompt: readFileSync(0, "utf8"), pid });
process.stdout.write(turn.stdout);
process.stderr.write(turn.stderr);
if (turn.hang) setInterval(() => {}, 1000);
process.exitCode = turn.exit;
