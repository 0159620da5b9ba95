import { isOvertaken, type PullNews, shows } from "../gate/pull/news.ts";
import type { Pull } from "../gate/pull/pull.ts";
import { checkTitle } from "../render/sentences/check-title.ts";
import { checksOn } from "./host/check.ts";
import { GitHubError, unless } from "./host/errors.ts";
import type { Host } from "./host/host.ts";
import { readCheckName } from "./read/assess.ts";
import { patiently } from "./read/patiently.ts";

/** What we cannot see yet may be a rejection. The reconcile that follows gives a deserved green back. */
async function withholdGreen(host: Host, pull: Pull): Promise<void> {
  const [name, { checks }] = await Promise.all([readCheckName(host, pull), host.readHead(pull.head)]);
  const shown = checksOn(host, checks, pull.identity).named(name);
  if (!pull.open || shown?.state !== "success") return;
  const title = checkTitle(
    "Waiting for GitHub to show what just happened",
    "If this does not change, comment /verify.",
  );
  const { head: commit, url, number } = pull;
  await host.publish({ name, commit, state: "pending", title, summary: title, url, pull: number }, shown);
}

/** Reads a pull request until it shows what events have said of it. Throws if it does not within about 20 seconds. */
export async function catchUp(host: Host, number: number, news: PullNews[]): Promise<Pull> {
  if (news.length === 0) return host.readPull(number);
  let awaited = news;
  async function lags(pull: Pull | null): Promise<boolean> {
    if (!pull) return true;
    const unseen = awaited.filter((one) => !shows(pull, one));
    awaited = [];
    for (const one of unseen) {
      const decides = one.kind === "state" || (await host.readRole(one.by)) !== "none";
      // A stranger who writes a command and deletes it must hold up neither us nor the check.
      if (decides || one.by === pull.author.login) awaited.push(one);
      if (decides && (one.kind !== "state" || one.head === pull.head)) await withholdGreen(host, pull);
    }
    return awaited.length > 0;
  }
  const pull = await patiently(
    () => unless([404], host.readPull(number)),
    (seen) => host.withReserve(() => lags(seen)),
  );
  if (pull && awaited.every((one) => shows(pull, one) || isOvertaken(one, pull))) return pull;
  throw new GitHubError(`GitHub does not show yet what it announced on #${number}.`, "Comment /verify there.", 503);
}
