import type { Command } from "commander";
import { describeReport } from "../tools/flow/advice/describe-report.ts";
import type { FlowReport } from "../tools/flow/gates/outcome.ts";
import { checkWorkingTree } from "../tools/flow/workspace/check-working-tree.ts";
import { JSON_FLAG, printJson } from "./flags.ts";

export interface ReportFlags {
  json?: boolean;
}

export function showReport(report: FlowReport, { json }: ReportFlags): void {
  if (json) printJson(report);
  else console.log(describeReport(report));
  process.exitCode = report.outcome === "SUCCESS" ? 0 : 1;
}

export function defineCheck(flow: Command): void {
  flow
    .command("check")
    .description("Judge the artifacts as they stand, and run nothing")
    .option(...JSON_FLAG)
    .action(async (flags: ReportFlags) => showReport(await checkWorkingTree(process.cwd()), flags));
}
