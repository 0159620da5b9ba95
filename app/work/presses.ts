import { isOurs, readMarker } from "../../src/gate/markers.ts";
import { type Pull, shortSha } from "../../src/gate/pull.ts";
import { pressMarker } from "../../src/gate/requests.ts";
import { code } from "../../src/gate/text.ts";
import { prose } from "../../src/render/markdown.ts";
import type { InRepository } from "./context.ts";

const BUTTONS = { approve: "Approve", reject: "Reject", verify: "Rerun" };

/** Leaves a comment for each press of a button that has none yet, for the gate to weigh. True if it left any. */
export async function recordPresses(pull: Pull, { host, asks }: InRepository): Promise<boolean> {
  const recorded = pull.comments
    .filter((comment) => isOurs(comment, pull.identity, "press"))
    .map(({ body }) => readMarker(body).delivery);
  const presses = asks
    .filter((ask) => ask.kind === "press")
    .filter(({ delivery }) => pull.open && !recorded.includes(delivery))
    .sort((a, b) => a.receivedAt - b.receivedAt);

  for (const { press, delivery, receivedAt } of presses) {
    // An outage may have held it up, and it must not count as later than a rejection that came meanwhile.
    const marked = { ...press, delivery, at: pull.now - Math.max(0, Date.now() - receivedAt) };
    const text = `${code(press.by)} pressed ${BUTTONS[press.kind]} on the check of ${code(shortSha(press.commit))}.`;
    await host.apply(pull.number, { kind: "post", body: `${pressMarker(marked)}\n${prose(text)}` });
  }
  return presses.length > 0;
}
