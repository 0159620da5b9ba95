import type { Change } from "../../change/change.ts";
import { rejectionsOf } from "../../gate/commands/rejected-elsewhere.ts";
import { refusePerson } from "../../gate/commands/who-may.ts";
import type { RejectedElsewhere } from "../../gate/record/record.ts";
import { marksOf } from "../../gate/state/facts.ts";
import type { State } from "../../gate/state/state.ts";
import type { Host } from "../host/host.ts";

/** The rejections that this work met in other pull requests. */
export async function readRejectedElsewhere(
  host: Host,
  { pull, facts }: Pick<State, "pull" | "facts">,
  readChange: () => Promise<Change>,
): Promise<RejectedElsewhere[]> {
  const [recent, made] = await Promise.all([host.readRecentPulls(), host.readCommits(pull.number)]);
  const commits = [pull.head, ...made.map(({ commit }) => commit)];
  const likely = recent.filter(
    ({ number, head, sentBack, open }) => number !== pull.number && (sentBack || (!open && commits.includes(head))),
  );
  if (likely.length === 0) return [];
  const [{ files }, ...conversations] = await Promise.all([
    readChange(),
    ...likely.map(({ number }) => host.readConversation(number)),
  ]);
  const work = { fingerprint: facts.fingerprint, commits, marks: marksOf(files) };
  const found: RejectedElsewhere[] = [];
  for (const [n, other] of likely.entries()) {
    const read = { ...other, comments: conversations[n] ?? [], identity: pull.identity, now: pull.now };
    for (const { request, ...rejection } of rejectionsOf(read, work)) {
      if (!request || !refusePerson(request, { role: await host.readRole(rejection.by) })) found.push(rejection);
    }
  }
  return found;
}
