import type { Command } from "commander";
import { safeLine } from "../../base/terminal-text.ts";
import { findRoot } from "../../change/git.ts";
import { readStatus } from "../../tools/agents/receipt-status.ts";
import { BASE_FLAG, type JsonFlag, printResult } from "../shared/flags.ts";

export const HELP = `
Runs no cycle and asks no model. Exit 0: every selected command passed on this content, or nothing changed.
Exit 1: the work is unverified.`;

export function define(command: Command): void {
  command.option(...BASE_FLAG).action(async (flags: JsonFlag & { base?: string }) => {
    const status = await readStatus(await findRoot(process.cwd()), flags.base);
    const { holds, reason, leftToCi, next, warnings } = status;
    const lines = [`${holds ? "Verified" : "Unverified"}. ${reason}`, ...leftToCi.map((id) => `Left to CI: ${id}`)];
    lines.push(...status.skipped.map(({ id, reason }) => `The agent skipped ${id}: ${reason}`));
    lines.push(...warnings.map((warning) => `Warning: ${warning}`));
    if (next) lines.push(`Run this in the repository's root: ${next}`);
    printResult(flags, status, lines.map(safeLine).join("\n"));
    process.exitCode = holds ? 0 : 1;
  });
}
