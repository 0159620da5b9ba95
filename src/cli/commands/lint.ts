import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { findRoot, git } from "../../change/git.ts";
import { diskTree } from "../../change/local-trees.ts";
import { CONFIG_FILE, type Config } from "../../config/config.ts";
import { loadConfig } from "../../config/load-config.ts";
import type { Cycle } from "../../cycles/cycle.ts";
import { findHints } from "../../cycles/hints.ts";
import { loadCycles } from "../../cycles/load-cycles.ts";
import { loadCyclesFrom } from "../../local/project.ts";
import { reportCycle } from "../../local/report.ts";
import { decodeText } from "../../markdown/decode.ts";
import { describeProblem, type Problem } from "../../problem.ts";
import { safeLine } from "../../render/terminal-text.ts";
import type { Define } from "../commands.ts";

const HELP = `
Exit 1 on a problem in a cycle or the config. A hint, such as a glob that matches no
file, may be what you meant, and does not change the exit code.`;

const MISNAMED_CONFIGS = [".github/verify-cycles.yaml", "verify-cycles.yml", ".verify-cycles.yml"];

const define: Define = (command) => {
  command
    .option("--cycles <dir>", "read the cycles from this folder")
    .option("--json", "print one JSON object")
    .addHelpText("after", HELP)
    .action(async ({ cycles: folder, json }: { cycles?: string; json?: boolean }) => {
      // A folder of cycles can be linted outside any repository.
      const root = await findRoot(process.cwd()).catch((error: unknown) => (folder ? null : Promise.reject(error)));
      const tree = diskTree(root ?? process.cwd());
      const [set, loaded] = await Promise.all([
        folder ? loadCyclesFrom(resolve(folder)) : loadCycles(tree),
        loadConfig(tree),
      ]);
      const problems = [...set.problems, ...loaded.problems, ...(root ? misnamedConfigs(root) : [])];
      const hints = root && loaded.problems.length === 0 ? await hintsFor(root, set.cycles, loaded.config) : [];
      const warnings = problems.map(describeProblem);
      if (problems.length > 0) process.exitCode = 1;

      const cycles = set.cycles.map((cycle) => reportCycle(cycle));
      if (json) return console.log(JSON.stringify({ verdict: null, cycles, warnings, problems, hints }, null, 2));
      for (const line of [...warnings, ...hints.map((hint) => `Hint: ${describeProblem(hint)}`)])
        console.log(safeLine(line));
      console.log(`${counted(cycles.length, "cycle")}, ${counted(problems.length, "problem")}.`);
    });
};

const counted = (count: number, noun: string) => `${count || "no"} ${noun}${count === 1 ? "" : "s"}`;

const misnamedConfigs = (root: string): Problem[] =>
  MISNAMED_CONFIGS.filter((file) => existsSync(join(root, file))).map((file) => ({
    file,
    line: 1,
    message: `This file is not read. Move its settings to ${CONFIG_FILE}.`,
  }));

async function hintsFor(root: string, cycles: Cycle[], config: Config): Promise<Problem[]> {
  const paths = (await git(root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"])).split("\0");
  const configText = decodeText((await diskTree(root).read(CONFIG_FILE)) ?? new Uint8Array());
  return findHints(cycles, config, { paths, configText, exists: (path) => existsSync(join(root, path)) });
}

export default define;
