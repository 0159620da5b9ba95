// Counts the requests in which the built `board` loads 200 pull requests from the GitHub stand-in.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { judged } from "../test/board/cards.ts";
import { startGitHub } from "../test/stand-in/github.ts";
import { envFor } from "../test/world/board.ts";
import { atMost, builtCommand, cleanEnv, memoryProbe, scratch } from "./measure.mjs";

const PULLS = 200;
const COLUMNS = ["todo", "doing", "check", "done"];

async function load(label, chatter) {
  const github = await startGitHub();
  try {
    const repository = github.createRepository({ files: { "README.md": "# Shop\n" } });
    for (let n = 0; n < PULLS; n++) judged(repository, COLUMNS[n % COLUMNS.length], { chatter });

    const probe = memoryProbe();
    const options = { cwd: scratch(), env: { ...cleanEnv, ...envFor(repository) } };
    const args = [...probe.args, builtCommand, "board", "--json"];
    const { stdout } = await promisify(execFile)(process.execPath, args, options);
    const read = Object.values(JSON.parse(stdout).columns).flatMap((cards) => cards.filter((card) => !card.problem));
    if (read.length !== PULLS) throw new Error(`Only ${read.length} of ${PULLS} records were read.`);
    atMost(`${PULLS} pull requests, ${label}`, github.requests.length, 10, "requests");
    console.log(`  peak memory: ${probe.mib().toFixed(0)} MiB`);
  } finally {
    await github.stop();
  }
}

await load("summary first", 0);
await load("every summary behind 110 comments", 110);
