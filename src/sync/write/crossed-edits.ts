import type { Pull } from "../../gate/pull/pull.ts";
import { crossedEditNotice } from "../../render/comments/notices.ts";
import type { Host, Write } from "../host/host.ts";
import { tell } from "./publish.ts";

/**
 * GitHub has no way to edit a comment only if it is unchanged, so a box that is ticked between our read and our write
 * is erased. The comment's history shows whose it was.
 */
export async function tellCrossedEdits(host: Host, pull: Pull, writes: Write[]): Promise<void> {
  const rewritten = writes.flatMap((write) =>
    write.kind === "edit" && /\[[ x]\]/.test(write.body) ? write.comment : [],
  );
  if (rewritten.length === 0) return;
  const edits = await host.readEdits(rewritten);
  for (const comment of rewritten) {
    const since = edits.filter(({ of, at }) => of === comment.nodeId && at >= comment.changedAt);
    // Times are in whole seconds, and so cannot tell the edit that we read from one just after it.
    const read = since.find(({ by, at }) => by.login === comment.editor && at === comment.changedAt);
    const others = since.filter((edit) => edit !== read && edit.by.login !== pull.identity).map(({ by }) => by);
    if (others.length > 0) await tell(host, pull, crossedEditNotice(comment, others));
  }
}
