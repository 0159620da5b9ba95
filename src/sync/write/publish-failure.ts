import { messageOf } from "../../base/problem.ts";
import { notYetWeighed, readRequests } from "../../gate/commands/requests.ts";
import { CHECK_NAME, ownCheckName } from "../../gate/pull/check-names.ts";
import type { CommitCheck, Pull } from "../../gate/pull/pull.ts";
import { openRecord } from "../../gate/record/open-record.ts";
import { rateLimitNotice } from "../../render/comments/notices.ts";
import { checkTitle } from "../../render/sentences/check-title.ts";
import { publishedCheck } from "../host/check.ts";
import { NearlySpent } from "../host/errors.ts";
import type { Host } from "../host/host.ts";
import { readCheckName } from "../read/assess.ts";
import { failQueue, publish, tell } from "./publish.ts";

/** For when the config that names the check cannot be read: those of its possible names that the head shows. */
function likelyNames(host: Host, { target, defaultBranch, identity }: Pull, checks: CommitCheck[]): string[] {
  const shown = [CHECK_NAME, ownCheckName(target.branch)].filter((name) =>
    publishedCheck(name, checks, { kind: host.publishes, identity }),
  );
  return shown.length === 0 && target.branch === defaultBranch.branch ? [CHECK_NAME] : shown;
}

/** What we could not read or write is never left looking green, or looking like someone else's turn. */
export async function publishFailure(host: Host, pull: Pull, error: unknown): Promise<void> {
  const { identity, url } = pull;
  const known = await host.withReserve(() => readCheckName(host, pull)).catch(() => null);
  const head = await host.withReserve(() => host.readHead(pull.head)).catch(() => null);
  const checks = head?.checks ?? [];
  const title = checkTitle(`Could not verify (comment /verify to retry): ${messageOf(error)}`);
  const failure = { commit: pull.head, state: "failure", title, summary: title, url, pull: pull.number } as const;
  const unanswered =
    error instanceof NearlySpent ? notYetWeighed(readRequests(pull, false), openRecord(pull).record) : [];

  for (const name of known === null ? likelyNames(host, pull, checks) : [known]) {
    const mayBeGreen = !head || publishedCheck(name, checks, { kind: host.publishes, identity })?.state === "success";
    const close = async () => {
      await publish(host, { ...failure, name }, checks, identity);
      if (pull.queued) await failQueue(host, pull, { ...failure, name });
    };
    // Half of the reserve is kept for greens, and for people who wait for an answer.
    await host.withReserve(close, mayBeGreen || unanswered.length > 0 ? 1 : 0.5);
  }
  const last = unanswered.at(-1);
  if (last) await host.withReserve(() => tell(host, pull, rateLimitNotice(last, messageOf(error))));
}
