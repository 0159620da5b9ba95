import type { Task } from "../task.ts";
import type { Context } from "./context.ts";
import { followCommit, followMergeQueues, followPush } from "./follow.ts";
import { gateGroup, gatePull } from "./gate.ts";
import { inRepository } from "./in-repository.ts";
import { sweepApp, sweepInstallation, sweepPull, sweepRepository } from "./sweep.ts";

/** Only `pull` and `group` write. The others find out which of those two are called for. */
export function perform(task: Task, context: Context): Promise<void> {
  if (task.kind === "sweep-app") return sweepApp(context);
  if (task.kind === "sweep-installation") return sweepInstallation(task.installation, context);
  const here = inRepository(task, context);
  switch (task.kind) {
    case "pull":
      return gatePull(task.number, here);
    case "group":
      return gateGroup(task, here);
    case "commit":
      return followCommit(task.commit, here);
    case "push":
      return followPush(task, here);
    case "merge-queues":
      return followMergeQueues(here);
    case "sweep-repository":
      return sweepRepository(here);
    case "sweep-pull":
      return sweepPull(task.number, here);
  }
}
