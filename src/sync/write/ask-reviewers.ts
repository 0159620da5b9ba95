import { type Ask, askedByNotice, asksDue, isTeam } from "../../gate/asks.ts";
import { whyBarred } from "../../gate/commands/who-may.ts";
import type { Judged } from "../../gate/judge.ts";
import { sameLogin } from "../../gate/pull/pull.ts";
import type { State } from "../../gate/state/state.ts";
import { askNotice, renderNotice } from "../../render/comments/notices.ts";
import { unless } from "../host/errors.ts";
import type { Host } from "../host/host.ts";
import { readPerson } from "../read/read-people.ts";

/** The verdict looked up only as many approvers as it needed. */
async function whoMaySign(host: Host, asks: Ask[], state: State): Promise<Ask[]> {
  const approvers = new Map(state.approvers);
  for (const { name } of asks.filter(({ name }) => !isTeam(name) && !approvers.has(name))) {
    const person = await unless([403], readPerson(name, true, host, state));
    if (person) approvers.set(name, person);
  }
  return asks.filter(({ name }) => !whyBarred(name, { ...state, approvers }));
}

/** Requests the reviews that are due. Whoever cannot be reached in that way is mentioned in one comment. */
export async function askReviewers(host: Host, judged: Judged): Promise<void> {
  const { pull } = judged.state;
  const mentioned = askedByNotice(pull);
  if (asksDue(judged, mentioned).length === 0) return;
  const asked = await host.readAsked(pull);
  const due = await whoMaySign(host, asksDue(judged, [...mentioned, ...(asked ?? [])]), judged.state);
  if (due.length === 0) return;

  const requested = asked && (await unless([403, 404], host.readRequested(pull.number)));
  const left: (Ask & { refused: boolean })[] = [];
  for (const ask of due) {
    // GitHub tells nobody of a request that is open already. And one that we could not read back would be made again.
    const isFutile = requested?.some((name) => sameLogin(name, ask.name)) ?? true;
    if (isFutile) left.push({ ...ask, refused: false });
    // One at a time, since GitHub refuses them all for the sake of one.
    else if ((await unless([403, 404, 422], host.apply(pull.number, { kind: "ask", reviewer: ask.name }))) === null)
      left.push({ ...ask, refused: true });
  }
  if (left.length > 0) await host.apply(pull.number, { kind: "post", body: renderNotice(askNotice(left, pull)) });
}
