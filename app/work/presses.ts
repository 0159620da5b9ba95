import { SECOND } from "../../src/base/duration.ts";
import { code } from "../../src/base/text.ts";
import { pressMarker, readRequests } from "../../src/gate/commands/requests.ts";
import { isOurs, noticeKeys, readMarker } from "../../src/gate/pull/markers.ts";
import { type Comment, type Pull, shortSha } from "../../src/gate/pull/pull.ts";
import { prose } from "../../src/render/comments/markdown.ts";
import { renderNotice } from "../../src/render/comments/notices.ts";
import type { Ask } from "../queue/task.ts";
import type { InRepository } from "./context.ts";

type Pressed = Ask & { kind: "press" };

const BUTTONS = { approve: "Approve", reject: "Reject", verify: "Rerun" };

/** The gate goes by when a comment was posted. An Approve that an outage held up would seem to answer a later rejection. */
function isOvertaken({ press, receivedAt, shownAt = Infinity }: Pressed, pull: Pull): boolean {
  // GitHub does not date a press, and may deliver it late.
  const since = Math.min(shownAt, pull.now - (Date.now() - receivedAt) - SECOND);
  const laterRejection = readRequests(pull, true).some(({ kind, at }) => kind === "reject" && at > since);
  return press.kind === "approve" && laterRejection;
}

function commentFor(pressed: Pressed, pull: Pull): string {
  const { press, delivery } = pressed;
  if (isOvertaken(pressed, pull)) {
    const text =
      "Your Approve did not count: a rejection came before it was recorded. Press it again if you still mean it.";
    return renderNotice({ key: delivery, to: [press.by], text });
  }
  const marked = { ...press, delivery };
  const text = `${code(press.by)} pressed ${BUTTONS[press.kind]} on the check of ${code(shortSha(press.commit))}.`;
  return `${pressMarker(marked)}\n${prose(text)}`;
}

/** Leaves a comment for each press of a button that has none yet, for the gate to weigh. Gives those comments. */
export async function recordPresses(pull: Pull, { host, asks }: InRepository): Promise<Comment[]> {
  const { comments, identity } = pull;
  const recorded = noticeKeys(comments, identity);
  for (const comment of comments)
    if (isOurs(comment, identity, "press")) recorded.add(readMarker(comment.body).delivery);
  const presses = asks
    .filter((ask) => ask.kind === "press")
    .filter(({ delivery }) => pull.open && !recorded.has(delivery))
    .sort((a, b) => a.receivedAt - b.receivedAt);
  const posted = [];
  for (const pressed of presses) {
    const body = commentFor(pressed, pull);
    posted.push(await host.withReserve(() => host.apply(pull.number, { kind: "post", body })));
  }
  return posted.filter((comment) => comment !== undefined);
}
