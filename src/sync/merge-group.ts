import { clip, counted, listed, plain } from "../base/text.ts";
import { shortSha } from "../gate/pull.ts";
import { noticeKeys } from "../gate/record/markers.ts";
import type { Run } from "../gate/record/record.ts";
import { runResult } from "../gate/results.ts";
import { type Job, jobFor, runStamp } from "../gate/runs.ts";
import { selectedCycles } from "../gate/selections.ts";
import { fenced, folded, link, paragraphs, prose } from "../render/markdown.ts";
import { renderNotice } from "../render/notice.ts";
import type { Cycle } from "../rules/cycles/cycle.ts";
import { type Assessment, assess } from "./assess.ts";
import { Refusal } from "./errors.ts";
import type { Door, Host } from "./host.ts";
import { readRuns } from "./read/read-runs.ts";
import { type Check, checkTitle, publishedCheck, readExternalId } from "./write/check.ts";
import { publish } from "./write/publish.ts";

export interface MergeGroup {
  commit: string;
  /** `gh-readonly-queue/BRANCH/pr-N-SHA`, with or without `refs/heads/`. */
  ref: string;
}

interface Standing {
  state: Check["state"];
  headline: string;
  details?: string;
  run?: number;
  started?: Job[];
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

/** In a green pull request, a selected command that did not pass was waived or overridden. It would fail here too. */
function cyclesOf(members: Assessment[]): { cycles: Cycle[]; excused: string[] } {
  const selected = members.flatMap(({ state }) =>
    selectedCycles(state)
      .filter(({ run }) => run.length > 0)
      .map((cycle) => ({
        cycle,
        passed: state.record.runs.some((run) => run.id === cycle.id && run.state === "passed"),
      })),
  );
  const excused = [...new Set(selected.filter(({ passed }) => !passed).map(({ cycle }) => cycle.id))];
  const cycles = new Map(
    selected.filter(({ cycle }) => !excused.includes(cycle.id)).map(({ cycle }) => [cycle.id, cycle]),
  );
  return { cycles: [...cycles.values()], excused };
}

async function standingOf(
  host: Host,
  commit: string,
  members: Assessment[],
  door: Door,
  run: number,
): Promise<Standing> {
  const blocked = members.find(({ verdict }) => verdict.state !== "success");
  if (blocked)
    return { state: "failure", headline: `#${blocked.state.pull.number} is not green: ${blocked.verdict.headline}` };

  const { cycles, excused } = cyclesOf(members);
  const running = {
    state: "pending",
    headline: `Running ${counted(cycles.length, "cycle")} on the merge group`,
  } as const;
  if (cycles.length > 0 && run === 0) {
    const started = cycles.map((cycle) => jobFor(cycle, commit));
    const rules = members[0]?.state.pull.target.commit ?? "";
    try {
      return { ...running, started, run: (await door.start?.({ jobs: started, head: commit, rules, pull: 0 }))?.run };
    } catch (error) {
      if (error instanceof Refusal) return { state: "failure", headline: error.message };
      throw error;
    }
  }

  const wanted = cycles.map(
    (cycle): Run => ({ id: cycle.id, stamp: runStamp(cycle, commit), run, attempt: 1, state: "running" }),
  );
  const results = (await readRuns(wanted, host, door)).map((run) => ({ id: run.id, ...runResult(run) }));
  const failed = results.filter(({ state }) => state === "failed");
  if (failed.length > 0) {
    const details = failed
      .slice(0, 5)
      .map(({ id, output, url }) => (output ? folded(`Output of ${id}`, fenced(output)) : link("The job", url)));
    return {
      state: "failure",
      run,
      headline: listed(failed.map(({ id, status }) => `${plain(id)} ${status}`)),
      details: paragraphs(...details),
    };
  }
  if (results.some(({ state }) => state === "running")) return { ...running, run };
  const exceptions = excused.length > 0 ? `; waived or overridden: ${listed(excused.map((id) => plain(id)))}` : "";
  return {
    state: "success",
    run,
    headline: `Verified: ${counted(cycles.length, "cycle")} passed on the merge group${exceptions}`,
  };
}

/**
 * Confirms that each pull request of a merge group is green, and runs their commands on the group's commit. It keeps no
 * record and never waits for a person. Null if the group has left the queue.
 */
export async function reconcileGroup(
  host: Host,
  group: MergeGroup,
  door: Door,
): Promise<{ check: Check; started: Job[]; rules: string } | null> {
  const { commit } = group;
  const [members, { checks }] = await Promise.all([readMembers(host, group), host.readHead(commit)]);
  const last = members.at(-1);
  if (!last) return null;
  const { pull } = last.state;
  const shown = publishedCheck(last.name, checks, { kind: host.publishes, identity: pull.identity });
  const {
    state,
    headline,
    details,
    run,
    started = [],
  } = await standingOf(host, commit, members, door, door.ended ?? readExternalId(shown?.externalId).run);

  const summary = paragraphs(prose(clip(headline, 1000)), details);
  const check: Check = {
    name: last.name,
    commit,
    state,
    title: checkTitle(headline),
    summary,
    url: pull.url,
    pull: 0,
    run,
  };
  await publish(host, check, checks, pull.identity);

  const key = `queue ${commit}`;
  if (state === "failure" && !noticeKeys(pull.comments, pull.identity).has(key)) {
    const text = `In the merge queue (commit \`${shortSha(commit)}\`), ${clip(headline, 1000)}. The author can update this branch, fix what fails, and queue it again.`;
    await host.apply(pull.number, { kind: "post", body: paragraphs(renderNotice({ key, to: [], text }), details) });
  }
  return { check, started, rules: members[0]?.state.pull.target.commit ?? "" };
}
