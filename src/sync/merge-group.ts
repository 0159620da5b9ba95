import { groupCycles, judgeGroup } from "../gate/merge-group.ts";
import { noticeKeys } from "../gate/pull/markers.ts";
import { jobFor, newRun } from "../gate/requirements/command.ts";
import { renderGroup } from "../render/comments/merge-group.ts";
import type { Check } from "./host/check.ts";
import { publishedCheck, readExternalId } from "./host/check.ts";
import type { Door, Work } from "./host/door.ts";
import { startWork } from "./host/door.ts";
import type { Host } from "./host/host.ts";
import type { Assessment } from "./read/assess.ts";
import { assess } from "./read/assess.ts";
import { readRuns } from "./read/read-runs.ts";
import { publish } from "./write/publish.ts";
export interface MergeGroup {
  commit: string;
  /** `gh-readonly-queue/BRANCH/pr-N-SHA`, with or without `refs/heads/`. */
  ref: string;
}

async function readMembers(host: Host, { commit, ref }: MergeGroup): Promise<Assessment[]> {
  const [, branch = "", number] = /gh-readonly-queue\/(.+)\/pr-(\d+)-[0-9a-f]+$/.exec(ref) ?? [];
  const queue = await host.readQueue(branch);
  // The queue may not show a new group's commit yet, but the ref names its last pull request.
  const last = queue.findIndex(
    (entry) => entry.commit === commit || (entry.commit === null && entry.pull === Number(number)),
  );
  const members: Assessment[] = [];
  for (const { pull } of queue.slice(0, last + 1)) members.push(await assess(host, await host.readPull(pull)));
  return members;
}

/**
 * Confirms that each pull request of a merge group is green, and runs their commands on the group's commit. It keeps no
 * record and never waits for a person. Null if the group has left the queue.
 */
export async function reconcileGroup(
  host: Host,
  group: MergeGroup,
  door: Door,
): Promise<{ check: Check; started: Work } | null> {
  const { commit } = group;
  const [members, { checks }] = await Promise.all([readMembers(host, group), host.readHead(commit)]);
  const last = members.at(-1);
  if (!last) return null;
  const { name } = last;
  const { pull } = last.state;
  const shown = publishedCheck(name, checks, { kind: host.publishes, identity: pull.identity });

  const { cycles } = groupCycles(members);
  const known = door.ended ?? readExternalId(shown?.externalId).run;
  const jobs = known === 0 ? cycles.map((cycle) => jobFor(cycle, commit)) : [];
  const work = { jobs, head: commit, rules: members[0]?.state.pull.target.commit ?? "", pull: 0 };
  const start = known === 0 ? await startWork(door, work) : { run: known, attempt: 1 };
  const started = start ? cycles.map((cycle) => newRun(cycle, commit, start)) : [];
  const verdict = judgeGroup(members, known === 0 ? started : await readRuns(started, host, door));

  const key = `queue ${commit}`;
  const { notice, ...words } = renderGroup(verdict, commit, key);
  const check = { name, commit, state: verdict.state, ...words, url: pull.url, pull: 0, run: started[0]?.run };
  await publish(host, check, checks, pull.identity);
  if (verdict.state === "failure" && !noticeKeys(pull.comments, pull.identity).has(key))
    await host.apply(pull.number, { kind: "post", body: notice });
  return { check, started: work };
}
