import { createInterface } from "node:readline/promises";
import type { Command } from "commander";
import { safeLine, safeText } from "../../base/terminal-text.ts";
import { findRoot } from "../../change/git.ts";
import { ignoredFiles } from "../../local/ignored.ts";
import type { CycleFields } from "../../tools/init/cycle-text.ts";
import { createCycle, saysWhen } from "../../tools/init/new-cycle.ts";
import { type JsonFlag, printJson } from "../shared/flags.ts";

export const HELP = `
Examples:
  verify-cycles new checkout --run "npm run test:checkout" --when "The cart or prices change"
  verify-cycles new looks --paths "*.css" --item "It reads well on a phone"

Without --when, --paths or --every it asks on a terminal, and otherwise leaves a placeholder.`;

const collect = (value: string, earlier: string[] = []) => [...earlier, value];

export function define(command: Command): void {
  command
    .argument("<name>", "its id, such as checkout or web/login")
    .option("--title <text>", "its heading (default: made from the name)")
    .option("--when <text>", 'which changes call for it, in plain English, or "always"')
    .option("--paths <globs>", "paths that always call for it, comma separated")
    .option("--run <command>", "a command that must pass; repeat for several", collect)
    .option("--check <name>", "in place of --run: a check of your existing CI")
    .option("--local <command>", "what stands in for --check on your machine; repeat for several", collect)
    .option("--retries <count>", "how often to run a failing command again")
    .option("--required <yes|no>", "with no, it runs and is shown but blocks nothing")
    .option("--item <text>", "a box for a person to check; repeat for several", collect)
    .option("--approvers <names>", "the users or teams who may sign it")
    .option("--timeout <duration>", "such as 90s or 20 min")
    .option("--every <duration>", "also run it on a schedule, such as 7 days")
    .action(async (name: string, { item, json, ...given }: Partial<CycleFields> & JsonFlag & { item?: string[] }) => {
      const root = await findRoot(process.cwd());
      const canAsk = process.stdin.isTTY && process.stdout.isTTY && !json;
      const fields = canAsk && !saysWhen(given) ? await askFor(given) : given;
      const cycle = await createCycle(root, name, { ...fields, checklist: item });
      for (const { message } of await ignoredFiles(root, [cycle.file])) console.error(safeText(`Warning: ${message}`));
      if (json) return printJson(cycle);
      console.log(safeLine(`Wrote ${cycle.file}`));
      if (!cycle.ready) console.log('Fill in its "When:" line: until then it is skipped, with a warning.');
      if (!fields.run && !fields.check) console.log('A person signs it. A "Run:" line would make it automated.');
    });
}

async function askFor(given: Partial<CycleFields>): Promise<Partial<CycleFields>> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const ask = async (question: string) => (await terminal.question(question)).trim() || undefined;
  try {
    const when = await ask("Which changes call for it? ");
    if (given.run || given.check) return { ...given, when };
    const command = await ask("Which command checks it? (leave empty if a person does) ");
    return { ...given, when, run: command ? [command] : undefined };
  } finally {
    terminal.close();
  }
}
