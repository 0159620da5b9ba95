import { existsSync } from "node:fs";
import { join } from "node:path";
import { shellWord } from "../../base/shell/shell-word.ts";
import { safeLine } from "../../base/terminal-text.ts";
import { readGitChange } from "../../change/git-change.ts";
import { recallConfig } from "../../local/recall-config.ts";
import { findAgentBase } from "../../local/receipt/own-commits.ts";
import { REPORT, RUN_FILE, TASK } from "../flow/artifacts/layout.ts";
import { findOwnCommand } from "./own-command.ts";

/** A finished run that came with the base branch is about other work, so its checks need not have run on this. */
async function isOwnReport(root: string): Promise<boolean> {
  if (!existsSync(join(root, REPORT))) return false;
  const change = await readGitChange(root, { base: await findAgentBase(root) }).catch(() => undefined);
  return !change || change.files.some(({ path }) => path === REPORT);
}

/** With `flow.enforce`, work is not done while its flow is open. Says where that stands, and what to run. */
export async function findOpenFlow(root: string): Promise<{ message: string; needsPerson: boolean } | undefined> {
  const hasFlow = [TASK, RUN_FILE].some((file) => existsSync(join(root, file)));
  if (!hasFlow || !(await recallConfig(root, { keep: true })).flow.enforce) return undefined;
  const { checkWorkingTree } = await import("../flow/workspace/check-working-tree.ts");
  const { outcome, phase } = await checkWorkingTree(root, { strict: await isOwnReport(root) });
  if (outcome === "SUCCESS") return undefined;
  const next = `cd ${shellWord(root)} && ${findOwnCommand(root).typed} flow next`;
  const message = safeLine(
    `The flow has not passed its ${phase} gate (${outcome}), and flow.enforce is on. Run: ${next}`,
  );
  return { message, needsPerson: outcome === "BLOCKED" };
}
