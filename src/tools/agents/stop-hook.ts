import { recallConfig } from "../../local/recall-config.ts";
import { countStop, forgetStops } from "./block-count.ts";
import { type HookAnswer, type HookEvent, keepWorking, NO_OBJECTION, tellUser } from "./hosts.ts";
import { findUnverified } from "./receipt-status.ts";
import { findWorkTree } from "./this-machine.ts";

/** An agent that we started ourselves (as the model, in a flow or in a cycle) must not wait for our run to end. */
const STARTED_BY_US = ["VERIFY_CYCLES_SELECTING", "VERIFY_CYCLES_FLOW", "VERIFY_CYCLES_RUNNING"];

const FIX = "Fix what fails, and do not weaken a check to get a pass.";
const LET_GO = "the agent was let go, but its work is unverified.";
const LAST = "This is the last reminder. If you cannot get a pass, tell the user plainly that the work is unverified.";

/** Sends an agent back while its work is unverified, up to `agents.max-blocks` times. */
export async function answerStop(event: HookEvent, { run }: { run: boolean }): Promise<HookAnswer> {
  if (event.pausing || STARTED_BY_US.some((name) => process.env[name])) return NO_OBJECTION;
  for (const root of event.folders.flatMap((folder) => findWorkTree(folder) ?? [])) {
    let unverified = await findUnverified(root, { stopping: true });
    let failures = "";
    if (unverified && !unverified.byFlow && run) {
      failures = await (await import("./run-in-hook.ts")).runInHook(root);
      unverified = await findUnverified(root, { stopping: true });
    }
    if (!unverified) {
      forgetStops(root, event);
      continue;
    }
    const { message, content } = unverified;
    const limit = (await recallConfig(root, { keep: true })).agents["max-blocks"];
    const count = countStop(root, event, content, limit);
    if (count > limit) return tellUser(event, `verify-cycles: ${LET_GO} ${message}`);
    const lines = [`verify-cycles: ${message}`, FIX, count === limit ? LAST : "", failures];
    return keepWorking(event, lines.filter(Boolean).join("\n"));
  }
  return NO_OBJECTION;
}
