import { type Command, Option } from "commander";
import { describeDuration } from "../../base/duration.ts";
import { safeLine } from "../../base/terminal-text.ts";
import { listReport } from "../../local/report.ts";
import { openRules, type RulesOptions } from "../../local/rules.ts";
import { CYCLE_FOLDERS, type Cycle } from "../../rules/cycles/cycle.ts";
import { BASE_FLAG, CYCLES_FLAG, HEAD_FLAG, type JsonFlag, printJson } from "../shared/flags.ts";

const WRITE_SOME = '"verify-cycles init" writes starters, and "verify-cycles new NAME" one of your own.';

export function define(command: Command): void {
  command
    // It has no effect here, but lets a script give list, select and run the same flags.
    .addOption(new Option(...BASE_FLAG).hideHelp())
    .option(...HEAD_FLAG)
    .option(...CYCLES_FLAG)
    .action(async (flags: RulesOptions & JsonFlag) => {
      const rules = await openRules(process.cwd(), flags);
      if (flags.json) return printJson(listReport(rules));

      const blocks = rules.cycles.map(describe);
      const none = rules.warnings.length > 0 ? "No usable cycles" : "No cycles";
      if (blocks.length === 0) blocks.push([`${none} in ${flags.cycles ?? CYCLE_FOLDERS[0]}. ${WRITE_SOME}`]);
      if (rules.warnings.length > 0) blocks.push(rules.warnings.map((warning) => `Warning: ${warning}`));
      console.log(blocks.map((lines) => lines.map(safeLine).join("\n")).join("\n\n"));
    });
}

const each = (label: string, values: string[]) =>
  values.flatMap((value) => value.split("\n").map((line, n) => `  ${n ? " ".repeat(label.length) : label} ${line}`));

function describe(cycle: Cycle): string[] {
  const labels = {
    When: cycle.when,
    Paths: cycle.paths.join(", "),
    Required: !cycle.required && "no",
    Retries: cycle.retries,
    Timeout: cycle.run.length + cycle.local.length > 0 && describeDuration(cycle.timeoutMs),
    Report: cycle.report.join(", "),
    Show: cycle.show.join(", "),
    Preview: cycle.preview,
    "Fails-before": cycle.failsBefore.join(", "),
    Approvers: cycle.approvers.join(", "),
    Every: cycle.everyMs !== null && describeDuration(cycle.everyMs),
  };
  return [
    `${cycle.id}: ${cycle.title} (${cycle.kind})`,
    ...each("Run:", cycle.run),
    ...each("Check:", cycle.checks),
    ...each("Local:", cycle.local),
    ...Object.entries(labels).flatMap(([name, value]) => (value ? `  ${name}: ${value}` : [])),
    ...cycle.checklist.map((item) => `  - [ ] ${item}`),
  ];
}
