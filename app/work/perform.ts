import type { Task } from "../queue/task.ts";
import { type Context, inRepository } from "./context.ts";
import { followCommit, followOtherRuns, followPush } from "./follow.ts";
import { gateGroup, gateLoops, gatePull } from "./gate.ts";
import { sweepApp, sweepInstallation, sweepPull, sweepRepository } from "./sweep.ts";

/** Only `pull`, `group` and `loops` write. The others find out which of those are called for. */
export function perform(task: Task, context: Context): Promise<void> {
  if (task.kind === "sweep-app") return sweepApp(context);
  if (task.kind === "sweep-installation") return sweepInstallation(task.installation, context);
  const here = inRepository(task, context);
  switch (task.kind) {
    case "pull":
      return gatePull(task.number, here);
    case "group":
      return here.host.withReserve(() => gateGroup(task, here), 0.5);
    case "loops":
      return gateLoops(here);
    case "commit":
      return followCommit(task.commit, here);
    case "push":
      return followPush(task, here);
    case "other-runs":
      return followOtherRuns(here);
    case "sweep-repository":
      return sweepRepository(here, context);
    case "sweep-pull":
      return sweepPull(task.number, here);
  }
}
