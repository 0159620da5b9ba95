import { messageOf } from "../../base/problem.ts";
import { notYetWeighed, readRequests } from "../../gate/commands/requests.ts";
import { CHECK_NAME, ownCheckName } from "../../gate/pull/check-names.ts";
import type { Pull } from "../../gate/pull/pull.ts";
import { openRecord } from "../../gate/record/open-record.ts";
import { rateLimitNotice } from "../../render/comments/notices.ts";
import { checkTitle } from "../../render/sentences/check-title.ts";
import { checksOn } from "../host/check.ts";
import { NearlySpent } from "../host/errors.ts";
import type { Host } from "../host/host.ts";
import { readCheckName } from "../read/assess.ts";
import { failQueue, tell } from "./publish.ts";

/** For when the config that names the check cannot be read: those of its possible names that the head shows. */
function likelyNames({ target, defaultBranch }: Pull, isShown: (name: string) => unknown): string[] {
  const shown = [CHECK_NAME, ownCheckName(target.branch)].filter(isShown);
  return shown.length === 0 && target.branch === defaultBranch.branch ? [CHECK_NAME] : shown;
}

/** What we could not read or write is never left looking green, or looking like someone else's turn. */
export async function publishFailure(host: Host, pull: Pull, error: unknown): Promise<void> {
  const { identity, url } = pull;
  const known = await host.withReserve(() => readCheckName(host, pull)).catch(() => null);
  const head = await host.withReserve(() => host.readHead(pull.head)).catch(() => null);
  const checks = checksOn(host, head?.checks ?? [], identity);
  const title = checkTitle(`Could not verify (comment /verify to retry): ${messageOf(error)}`);
  const failure = { commit: pull.head, state: "failure", title, summary: title, url, pull: pull.number } as const;
  const unanswered =
    error instanceof NearlySpent ? notYetWeighed(readRequests(pull, false), openRecord(pull).record) : [];

  for (const name of known === null ? likelyNames(pull, checks.named) : [known]) {
    const mayBeGreen = !head || checks.named(name)?.state === "success";
    const close = async () => {
      await checks.publish({ ...failure, name });
      if (pull.queued) await failQueue(host, pull, { ...failure, name });
    };
    // Half of the reserve is kept for greens, and for people who wait for an answer.
    await host.withReserve(close, mayBeGreen || unanswered.length > 0 ? 1 : 0.5);
  }
  const last = unanswered.at(-1);
  if (last) await host.withReserve(() => tell(host, pull, rateLimitNotice(last, messageOf(error))));
}
