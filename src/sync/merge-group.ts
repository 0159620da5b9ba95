import { messageOf } from "../base/problem.ts";
import { groupCycles, judgeGroup } from "../gate/merge-group.ts";
import { CHECK_NAME } from "../gate/pull/check-names.ts";
import { noticeKeys } from "../gate/pull/markers.ts";
import { jobFor, newRun } from "../gate/requirements/command.ts";
import { renderGroup } from "../render/comments/merge-group.ts";
import { checkTitle } from "../render/sentences/check-title.ts";
import { checksOn, runOfCheck } from "./host/check.ts";
import { type Door, startWork } from "./host/door.ts";
import { Impossible } from "./host/errors.ts";
import type { Host } from "./host/host.ts";
import { type Assessment, assess, readCheckName } from "./read/assess.ts";
import { PATIENCE, patiently } from "./read/patiently.ts";
import { readRuns } from "./read/read-runs.ts";
import { failQueue } from "./write/publish.ts";

export interface MergeGroup {
  commit: string;
  /** `gh-readonly-queue/BRANCH/pr-N-SHA`, with or without `refs/heads/`. */
  ref: string;
}

export function readRef(ref: string) {
  const [, branch = "", number] = /gh-readonly-queue\/(.+)\/pr-(\d+)-[0-9a-f]+$/.exec(ref) ?? [];
  return { branch, number: Number(number) };
}

/** The groups in the queues of these pull requests' branches. */
export async function listGroups(host: Host, pulls: { baseRefName: string }[]): Promise<MergeGroup[]> {
  const inQueueOf = async (branch: string) =>
    // Only the branch and the number are read from a group's ref.
    (await host.readQueue(branch)).map(({ pull, commit }) => ({
      commit,
      ref: `gh-readonly-queue/${branch}/pr-${pull}-0`,
    }));
  return (await Promise.all([...new Set(pulls.map(({ baseRefName }) => baseRefName))].map(inQueueOf))).flat();
}

async function readMembers(
  host: Host,
  { commit, ref }: MergeGroup,
  waits = PATIENCE.slice(0, 3),
): Promise<Assessment[]> {
  // A group that does not show is either very new or gone.
  const line = await patiently(
    () => host.readQueue(readRef(ref).branch, commit),
    (line) => line.length === 0,
    waits,
  );
  const members: Assessment[] = [];
  for (const { pull } of line) members.push(await assess(host, await host.readPull(pull), { recheck: true }));
  const [base, target] = [line[0]?.base, members[0]?.state.pull.target.commit];
  if (base && target && base !== target && (await host.readMergeBase(target, base)) !== base)
    throw new Impossible("This group holds commits of no known pull request.", "Nothing was run.");
  return members;
}

/** With no check at all, the queue would wait until it times out, and nobody would be told why. */
async function failGroup(host: Host, { commit, ref }: MergeGroup, cause: string): Promise<void> {
  const { number } = readRef(ref);
  const pull = await host.readPull(number).catch(() => null);
  const name = (pull && (await readCheckName(host, pull).catch(() => null))) ?? CHECK_NAME;
  const { checks } = await host.readHead(commit).catch(() => ({ checks: [] }));
  const shown = checksOn(host, checks, pull?.identity ?? "").named(name);
  if (shown && shown.state !== "pending") return;
  const title = checkTitle(`Could not verify (queue #${number} again): ${cause}`);
  await host.publish({ name, commit, state: "failure", title, summary: title, url: pull?.url ?? "", pull: 0 }, shown);
}

/**
 * Confirms that each pull request of a merge group is green, and runs their commands on the group's commit. It keeps no
 * record and never waits for a person. Null if the group has left the queue.
 */
export const reconcileGroup = (host: Host, group: MergeGroup, door: Door) =>
  verifyGroup(host, group, door).catch(async (error: unknown) => {
    // If this fails too, the first error is the one to report.
    await host.withReserve(() => failGroup(host, group, messageOf(error))).catch(() => {});
    throw error;
  });

async function verifyGroup(host: Host, group: MergeGroup, door: Door) {
  const { commit } = group;
  const [members, { checks }] = await Promise.all([readMembers(host, group), host.readHead(commit)]);
  const last = members.at(-1);
  if (!last) return null;
  const { name } = last;
  const { pull } = last.state;
  const shown = checksOn(host, checks, pull.identity);

  const cycles = groupCycles(members).cycles.filter(({ run }) => run.length > 0);
  const known = runOfCheck(shown.named(name), pull.identity) || (door.ended ?? 0);
  const jobs = known === 0 ? cycles.map((cycle) => jobFor(cycle, commit)) : [];
  const work = { jobs, head: commit, rules: members[0]?.state.pull.target.commit ?? "", pull: 0 };
  const start = known === 0 ? await startWork(door, work) : { run: known, attempt: 1 };
  const started = start ? cycles.map((cycle) => newRun(cycle, commit, start)) : [];
  const runs = known === 0 ? started : await readRuns(started, host, door);
  const verdict = judgeGroup(members, runs, checks);

  const key = `queue ${commit}`;
  const { notice, ...words } = renderGroup(verdict, commit, key);
  const run = started[0]?.run;
  // A status has only its link to say which run the commands are in.
  const url = run && host.publishes === "status" ? pull.url.replace(/pull\/\d+$/, `actions/runs/${run}`) : pull.url;
  const check = { name, commit, state: verdict.state, ...words, url, pull: 0, run };
  const outcome = await shown.publish(check);
  if (outcome === "written" && verdict.state === "success") {
    // Its pull requests are reconciled side by side with it, so this green may have overwritten a newer failure.
    for (const member of await readMembers(host, group, []))
      if (member.verdict.state !== "success") await failQueue(host, member.state.pull, check);
  }
  if (verdict.state === "failure" && !noticeKeys(pull.comments, pull.identity).has(key))
    await host.apply(pull.number, { kind: "post", body: notice });
  const isRunning = check.state === "pending" && runs.some(({ state }) => state === "running");
  // `waits` is the last member, if only checks are left to end.
  return {
    check,
    checks,
    started: work,
    isRunning,
    waits: check.state === "pending" && !isRunning ? last.state : undefined,
  };
}
