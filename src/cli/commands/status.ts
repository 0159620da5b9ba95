import type { Command } from "commander";
import { safeLine } from "../../base/terminal-text.ts";
import { findRoot } from "../../change/git.ts";
import { readStatus, type Status } from "../../tools/agents/receipt-status.ts";
import { BASE_FLAG, JSON_FLAG, printJson } from "../shared/flags.ts";

export const HELP = `
Runs no cycle and asks no model. Exit 0: every selected command passed on this content, or nothing changed.
Exit 1: the work is unverified.`;

function describe({ holds, reason, leftToCi, next, warnings }: Status): string {
  const lines = [`${holds ? "Verified" : "Unverified"}. ${reason}`, ...leftToCi.map((id) => `Left to CI: ${id}`)];
  lines.push(...warnings.map((warning) => `Warning: ${warning}`));
  if (next) lines.push(`Run this in the repository's root: ${next}`);
  return lines.map(safeLine).join("\n");
}

export function define(command: Command): void {
  command
    .option(...BASE_FLAG)
    .option(...JSON_FLAG)
    .action(async ({ base, json }: { base?: string; json?: boolean }) => {
      const status = await readStatus(await findRoot(process.cwd()), base);
      if (json) printJson(status);
      else console.log(describe(status));
      process.exitCode = status.holds ? 0 : 1;
    });
}
