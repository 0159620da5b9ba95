import { sameCheckName } from "../../gate/pull/check-names.ts";
import { noticeKeys } from "../../gate/pull/markers.ts";
import type { Head, Pull } from "../../gate/pull/pull.ts";
import { type Notice, renderNotice } from "../../render/comments/notices.ts";
import { renderSummary } from "../../render/comments/summary.ts";
import { checkTitle, verdictTitle } from "../../render/sentences/check-title.ts";
import { type Check, checksOn, worstCheck } from "../host/check.ts";
import type { Host } from "../host/host.ts";
import { type Assessment, assess, readCheckName } from "../read/assess.ts";

export function checkOf(assessment: Assessment, host: Host): Check {
  const { state, verdict, name, opened } = assessment;
  const { pull } = state;
  // Without links to checklists, which do not exist yet when a check is first written.
  const unlinked = { verdict, state: { ...state, record: { ...state.record, checklists: [] } } };
  const summary = host.publishes === "check-run" ? renderSummary(unlinked) : "";
  const [title, url] = [verdictTitle(assessment), opened.summary?.url ?? pull.url];
  return { name, commit: pull.head, state: verdict.state, title, summary, url, pull: pull.number };
}

/** The checks that other open pull requests on this head call for, under the same name. */
export async function siblingChecks(host: Host, pull: Pull, head: Head, name: string): Promise<Check[]> {
  const checks: Check[] = [];
  for (const number of head.pulls.filter((number) => number !== pull.number)) {
    const sibling = await host.readPull(number);
    if (!sibling.open || sibling.head !== pull.head) continue;
    if (!sameCheckName(await readCheckName(host, sibling), name)) continue;
    checks.push(checkOf(await assess(host, sibling, { recheck: true }), host));
  }
  return checks;
}

/** Says something once. */
export async function tell(host: Host, pull: Pull, notice: Notice): Promise<void> {
  if (!noticeKeys(pull.comments, pull.identity).has(notice.key))
    await host.apply(pull.number, { kind: "post", body: renderNotice(notice), thread: notice.thread });
}

/** A pull request that has closed, or moved on, no longer holds back those that shared its head. */
export async function releaseHead(host: Host, pull: Pull, commit: string): Promise<void> {
  const release = async (): Promise<boolean> => {
    const [head, name] = await Promise.all([host.readHead(commit, pull.fork), readCheckName(host, pull)]);
    const [first, ...others] = await siblingChecks(host, { ...pull, head: commit }, head, name);
    if (!first) return false;
    const check = worstCheck(first, others);
    return (await checksOn(host, head.checks, pull.identity).publish(check)) === "written" && check.state === "success";
  };
  // The others are reconciled side by side with this one, so our green may have overwritten a newer verdict.
  if (await release()) await release();
}

/** Releases the check that a pull request has left, by a push or for a branch whose check has another name. */
export async function releaseEarlier(host: Host, assessment: Assessment) {
  const {
    state: { pull, head },
    opened: { record },
    name,
  } = assessment;
  const commit = record.facts?.head ?? pull.head;
  const earlier = { ...pull, target: { ...pull.target, branch: record.shown.at(-1)?.branch ?? pull.target.branch } };
  const left = commit === pull.head ? await readCheckName(host, earlier) : null;
  const shown = checksOn(host, head.checks, pull.identity);
  // Its green would otherwise stand, whatever happens here, for when the pull request moves back.
  if (left && left !== name && shown.named(left)?.state === "success") {
    const title = checkTitle(`#${pull.number} has moved to another target, whose check is ${name}`);
    await shown.publish({ ...checkOf(assessment, host), name: left, state: "pending", title, summary: title });
  }
  if (left !== name) await releaseHead(host, earlier, commit);
}

/** A queued pull request that stops being green must not merge, nor be carried in by those behind it. */
export async function failQueue(host: Host, pull: Pull, check: Check): Promise<void> {
  const queue = await host.readQueue(pull.target.branch);
  const position = queue.findIndex((entry) => entry.pull === pull.number);
  const title = checkTitle(`#${pull.number} is no longer green`, "Its summary says why. Queue again once it is.");
  for (const { commit } of position < 0 ? [] : queue.slice(position)) {
    const { checks } = await host.readHead(commit);
    const shown = checksOn(host, checks, pull.identity).named(check.name);
    if (shown?.state !== "failure") await host.publish({ ...check, commit, state: "failure", title, pull: 0 }, shown);
  }
}
