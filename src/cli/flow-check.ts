import type { Command } from "commander";
import { checkWorkingTree } from "../tools/flow/check-working-tree.ts";
import { describeReport } from "../tools/flow/describe-report.ts";
import type { FlowReport } from "../tools/flow/outcome.ts";
import { JSON_FLAG, printJson } from "./flags.ts";

export interface Flags {
  json?: boolean;
}

export function showReport(report: FlowReport, { json }: Flags): void {
  if (json) printJson(report);
  else console.log(describeReport(report));
  process.exitCode = report.outcome === "SUCCESS" ? 0 : 1;
}

export function defineCheck(flow: Command): void {
  flow
    .command("check")
    .description("Judge the artifacts as they stand, and run nothing")
    .option(...JSON_FLAG)
    .action(async (flags: Flags) => showReport(await checkWorkingTree(process.cwd()), flags));
}
