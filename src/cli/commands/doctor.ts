import { createInterface } from "node:readline/promises";
import type { Command } from "commander";
import { UserError } from "../../base/problem.ts";
import { safeLine, safeText } from "../../base/terminal-text.ts";
import { findRoot } from "../../change/git.ts";
import { localGitHub } from "../../github/user/local-github.ts";
import { diagnose } from "../../tools/doctor/diagnose.ts";
import type { Assumption } from "../../tools/doctor/evidence/assumptions.ts";
import { fix, type Outcome, type Person } from "../../tools/doctor/fix/fix.ts";
import { type JsonFlag, printJson } from "../shared/flags.ts";

export const HELP = `
Reads the cycles, the config and the workflows here, the repository's settings and latest pull requests on
GitHub, and the agents' hooks, and tries the model. Exit 1 if anything is stuck or weak. What it could not see
is listed, and is no failure.
Only --fix writes: it adds the trigger policy, runs the gate once, and requires the check.`;

type Flags = JsonFlag & { fix?: boolean; yes?: boolean };

async function ask(question: string): Promise<boolean> {
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl-D is a no.
  const answer = await lines.question(question).catch(() => "");
  lines.close();
  return /^y(es)?$/i.test(answer.trim());
}

function personAt({ json, yes }: Flags): Person {
  const say = (text: string) => (json ? console.error : console.log)(safeText(text));
  const canAsk = process.stdin.isTTY && process.stderr.isTTY;
  let shown = "";
  function show(text: string, command?: string | null) {
    if (text !== shown) say(command ? `${text}\n  ${command}` : text);
    shown = text;
  }
  const ends: Record<Outcome["result"], string> = {
    done: "Done.",
    declined: canAsk ? "Not done." : "Not done: there is no terminal to ask on. Pass --yes to go ahead.",
    left: "Not done.",
    waiting: "Not done: it must come after the step above.",
  };
  return {
    async confirm({ text, command }) {
      show(text, command);
      return yes || (canAsk ? ask("Do this now? [y/N] ") : false);
    },
    tell({ text, command, result, reason }) {
      show(text, command);
      say(`${[ends[result], reason ?? []].flat().join(" ")}\n`);
    },
  };
}

function printAssumptions(assumptions: Assumption[]): void {
  if (assumptions.length === 0) return;
  console.log("\nWhat the gate assumes of GitHub, held against the latest pull requests:");
  for (const kind of ["refuted", "confirmed", "unseen", "unknowable"])
    for (const { assumption, evidence } of assumptions.filter(({ result }) => result === kind))
      console.log(safeLine(`${kind.padEnd(11)}${assumption} ${evidence ?? ""}`.trimEnd()));
  if (assumptions.some(({ result }) => result === "refuted"))
    console.log('docs/security.md says what follows, under "What only real GitHub can confirm".');
}

export function define(command: Command): void {
  command
    .option("--fix", "take the steps that are left on GitHub, asking before each")
    .option("--yes", "with --fix, do not ask")
    .action(async (flags: Flags) => {
      if (flags.yes && !flags.fix) throw new UserError("--yes only answers for --fix.", "Pass both, or neither.");
      const root = await findRoot(process.cwd());
      const steps = flags.fix ? await fix(await localGitHub(root), personAt(flags)) : undefined;
      const { findings, assumptions } = await diagnose(root);
      const count = (status: string) => findings.filter((finding) => finding.status === status).length;
      const ok = count("stuck") + count("weak") === 0 && !steps?.some(({ result }) => result !== "done");
      process.exitCode = ok ? 0 : 1;
      if (flags.json) return printJson({ ok, findings, assumptions, steps });
      if (steps?.length === 0) console.log("There is no step left for --fix to take.\n");
      for (const { status, topic, message, remedy } of findings) {
        console.log(safeText(`${status.padEnd(7)}${topic}: ${message}`));
        if (remedy) console.log(safeLine(`       ${remedy}`));
      }
      console.log(`\n${count("stuck")} stuck, ${count("weak")} weak, ${count("unseen")} unseen.`);
      printAssumptions(assumptions);
    });
}
