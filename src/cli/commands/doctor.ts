import type { Command } from "commander";
import { safeLine, safeText } from "../../base/terminal-text.ts";
import { findRoot } from "../../change/git.ts";
import { diagnose } from "../../tools/doctor/diagnose.ts";
import { type JsonFlag, printJson } from "../shared/flags.ts";

export const HELP = `
Reads the cycles, the config and the workflows here, the repository's settings on GitHub, and tries the
model. Exit 1 if anything is stuck or weak. What it could not see is listed, and is no failure.`;

export function define(command: Command): void {
  command.action(async ({ json }: JsonFlag) => {
    const findings = await diagnose(await findRoot(process.cwd()));
    const count = (status: string) => findings.filter((finding) => finding.status === status).length;
    const ok = count("stuck") + count("weak") === 0;
    process.exitCode = ok ? 0 : 1;
    if (json) return printJson({ ok, findings });
    for (const { status, topic, message, remedy } of findings) {
      console.log(safeText(`${status.padEnd(7)}${topic}: ${message}`));
      if (remedy) console.log(safeLine(`       ${remedy}`));
    }
    console.log(`\n${count("stuck")} stuck, ${count("weak")} weak, ${count("unseen")} unseen.`);
  });
}
