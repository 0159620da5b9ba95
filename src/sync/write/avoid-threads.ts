import type { Judged } from "../../gate/judge.ts";
import { checklistComments } from "../../gate/state/checklist-comments.ts";
import type { Host, Write } from "../host/host.ts";
import { planChecklists } from "./plan-writes.ts";

/**
 * Plans the checklists, in the conversation where an open thread would block the merge. One that was posted before the
 * branch had that rule moves there as the check turns green, unless people have written in its thread.
 */
export async function placeChecklists(host: Host, { state, verdict }: Judged, turnsGreen: boolean) {
  const { pull } = state;
  const plan = planChecklists(state, verdict);
  const blocking = (turnsGreen ? checklistComments(state) : [])
    .map(({ comment }) => comment)
    .filter((one) => one.thread && pull.comments.every((other) => other === one || other.thread !== one.thread));
  const matters = blocking.length > 0 || plan.writes.some((write) => write.kind === "post" && write.file);
  if (!matters || (await host.allowsThreads(pull.target.branch))) return plan;

  const comments = pull.comments.filter((comment) => !blocking.includes(comment));
  const { writes, kept } = planChecklists({ ...state, pull: { ...pull, comments } }, verdict);
  const posts = writes.map((write) => (write.kind === "post" ? { ...write, file: undefined } : write));
  return { kept, writes: [...posts, ...blocking.map((comment): Write => ({ kind: "delete", comment }))] };
}
