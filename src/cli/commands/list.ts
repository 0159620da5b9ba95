import { resolve } from "node:path";
import { findRoot } from "../../change/git.ts";
import { diskTree } from "../../change/local-trees.ts";
import { CYCLE_FOLDERS, type Cycle } from "../../cycles/cycle.ts";
import { describeDuration } from "../../duration.ts";
import { readRules } from "../../local/project.ts";
import { reportCycle } from "../../local/report.ts";
import { safeLine } from "../../render/terminal-text.ts";
import type { Define } from "../commands.ts";

const define: Define = (command) => {
  command
    .option("--cycles <dir>", "read the cycles from this folder")
    .option("--json", "print one JSON object")
    .action(async ({ cycles: folder, json }: { cycles?: string; json?: boolean }) => {
      const root = await findRoot(process.cwd()).catch((error: unknown) =>
        folder ? process.cwd() : Promise.reject(error),
      );
      const { cycles, warnings } = await readRules(diskTree(root), folder && resolve(folder));
      if (json) return console.log(JSON.stringify({ verdict: null, cycles: cycles.map(row), warnings }, null, 2));

      const none = `No cycles in ${folder ?? CYCLE_FOLDERS[0]}. "verify-cycles init" writes starters, and "verify-cycles new NAME" one of your own.`;
      const blocks = [
        ...(cycles.length > 0 ? cycles.map(describe) : [[none]]),
        warnings.map((text) => `Warning: ${text}`),
      ];
      console.log(
        blocks
          .map((lines) => lines.map(safeLine).join("\n"))
          .join("\n\n")
          .trimEnd(),
      );
    });
};

function row(cycle: Cycle) {
  const { timeoutMs, approvers, everyMs } = cycle;
  return { ...reportCycle(cycle), timeoutMs, approvers, everyMs };
}

function describe(cycle: Cycle): string[] {
  const labels = {
    When: cycle.when,
    Paths: cycle.paths.join(", "),
    Check: cycle.check,
    Timeout: cycle.run.length > 0 && describeDuration(cycle.timeoutMs),
    Approvers: cycle.approvers.join(", "),
    Every: cycle.everyMs !== null && describeDuration(cycle.everyMs),
  };
  return [
    `${cycle.id}: ${cycle.title} (${cycle.kind})`,
    ...cycle.run.flatMap((command) => command.split("\n").map((line, index) => `  ${index ? "    " : "Run:"} ${line}`)),
    ...Object.entries(labels).flatMap(([name, value]) => (value ? `  ${name}: ${value}` : [])),
    ...cycle.checklist.map((item) => `  - [ ] ${item}`),
  ];
}

export default define;
