// A stand-in for GitHub behind the `Host` port, with no git and no HTTP.

import type { Tree } from "../../src/change/tree.ts";
import { leftOut } from "../../src/gate/left-out.ts";
import type { Comment } from "../../src/gate/pull/pull.ts";
import { openRecord } from "../../src/gate/record/open-record.ts";
import type { Rules } from "../../src/rules/load-rules.ts";
import { loadRules } from "../../src/rules/load-rules.ts";
import { externalIdOf } from "../../src/sync/host/check.ts";
import type { Host, Write } from "../../src/sync/host/host.ts";
import { type SimPull, US } from "./world/pull.ts";
import {
  CONFIG,
  type Commit,
  CYCLES,
  commitsOver,
  cycleFile,
  differences,
  type Files,
  HUGE,
  mergeBase,
} from "./world/repository.ts";
import { TEAM_WORKFLOW, type TeamRun, teamRunOn } from "./world/team.ts";
import type { World } from "./world/world.ts";

/** An error that the simulation threw on purpose. Any other is a fault. */
export class Outage extends Error {}

function treeOf(files: Files): Tree {
  return {
    async list(folder) {
      const prefix = folder === "" ? "" : `${folder}/`;
      const below = Object.keys(files).filter((path) => files[path] !== undefined && path.startsWith(prefix));
      const names = new Set(below.map((path) => path.slice(prefix.length).split("/")[0]));
      return [...names].map((name) => ({ name, kind: files[prefix + name] ? "file" : "folder", size: 100 }));
    },
    read: async (path) => (files[path] === undefined ? null : Buffer.from(files[path])),
  };
}

const configs = new Map<string, Promise<Rules>>();
const cycles = new Map<string, Promise<Rules>>();

/** The real parsers, asked once for each text. */
async function parseRules({ files }: Commit): Promise<Rules> {
  const parse = async (kept: typeof configs, path: string, workflow?: string) => {
    const key = `${files[path]} ${workflow}`;
    if (!kept.has(key)) kept.set(key, loadRules(treeOf({ [path]: files[path], [TEAM_WORKFLOW]: workflow })));
    return kept.get(key);
  };
  const paths = CYCLES.map(({ id }) => cycleFile(id)).filter((path) => files[path]);
  const each = await Promise.all(paths.sort().map((path) => parse(cycles, path, files[TEAM_WORKFLOW])));
  const jobs = each.find(({ jobs }) => jobs.length > 0)?.jobs ?? [];
  return { ...(await parse(configs, CONFIG)), jobs, cycles: each.flatMap((rules) => rules.cycles) };
}

const rulesAt = new WeakMap<Commit, Promise<Rules>>();

export function viewOf(world: World, pull: SimPull) {
  const { sha } = world.branches[pull.target];
  return {
    number: pull.number,
    nodeId: String(pull.number),
    url: `https://github.test/pull/${pull.number}`,
    open: pull.open,
    draft: pull.draft,
    fork: world.roleOf("author") === "none",
    queued: world.queue.some((group) => group.pull === pull),
    author: { login: "author", bot: false },
    head: pull.head.sha,
    headBranch: `topic-${pull.number}`,
    headRepository: "org/shop",
    base: world.baseOf(pull).sha,
    baseBranch: world.baseBranchOf(pull),
    target: { branch: pull.target, commit: sha },
    defaultBranch: { branch: "main", commit: world.branches.main.sha },
    labels: [...pull.labels],
    repositoryLabels: [...world.repositoryLabels],
    comments: ["conversation", "thread", "review"].flatMap((place) =>
      pull.comments.filter((one) => one.place === place),
    ),
    labelEvents: [...pull.labelEvents],
    unlabelEvents: [...pull.unlabelEvents],
    updatedAt: pull.updatedAt,
    deletions: [...pull.deletions],
    identity: US,
    now: world.now,
  };
}

/** As the select step does. */
export function readSkipped(world: World, { pull, commit, target }: TeamRun): string[] | null {
  const { trusted, record } = openRecord(viewOf(world, pull) as Parameters<typeof openRecord>[0]);
  return (trusted ? leftOut(record, commit.sha, target) : null)?.map(({ id }) => id) ?? null;
}

function teamChecks(world: World, commit: Commit) {
  return ["push", "pull_request", "merge_group"].flatMap((event) => {
    const found = teamRunOn(world, commit, event);
    const run = found && { id: found.id, file: TEAM_WORKFLOW, event, ended: found.ended };
    return [...(found?.checks ?? [])].map(([name, { id, state }]) => ({
      kind: "check-run",
      id,
      name,
      run,
      title: "",
      url: "https://github.test/job",
      creator: "github-actions[bot]",
      ...(state === "cancelled" ? { state: "failure", cancelled: true } : { state }),
    }));
  });
}

function apply(world: World, pull: SimPull, write: Write) {
  const current = "comment" in write && pull.comments.find(({ id }) => id === write.comment.id);
  switch (write.kind) {
    case "post": {
      const onFile = write.file && !world.history.noThreads;
      const inThread = pull.comments.some(({ id }) => id === write.thread);
      const posted = world.addComment(pull, US, write.body);
      if (onFile || inThread) Object.assign(posted, { place: "thread", thread: write.thread ?? posted.id });
      return posted;
    }
    case "edit":
      if (!current) throw new Outage("Not found");
      return world.editComment(pull, current.id, US, write.body);
    case "delete":
      return current ? world.deleteComment(pull, current, US) : undefined;
    case "react":
      return world.alterComment(pull, write.comment.id, { acknowledged: true });
    case "ask":
      return void pull.asked.push({ name: write.reviewer, at: world.now });
    case "create-label":
      return void world.repositoryLabels.push(write.label);
    case "add-label":
      return pull.labels.includes(write.label) ? undefined : world.addLabel(pull, US, write.label);
    case "remove-label":
      world.removeLabel(pull, US, write.label);
  }
}

/** `read` is called before each read, and may throw. */
export function memoryHost(world: World, read: () => void): Host {
  const commit = (sha: string) => world.commits.get(sha);
  const commitsOf = (pull: SimPull) => commitsOver(world.baseOf(pull), pull.head);
  const reading =
    (answer) =>
    async (...args) => {
      read();
      return answer(...args);
    };
  const publishes = world.history.door === "app" ? "check-run" : "status";
  return {
    publishes,
    phaseGates: async () => [],
    withReserve: (work) => work(),
    tree: (sha) => treeOf(commit(sha).files),
    readPull: reading((number) => viewOf(world, world.pulls[number - 1])),
    readHead: reading((sha) => ({
      checks: [...(world.checks.get(sha) ?? []), ...teamChecks(world, commit(sha))],
      pulls: world.pulls.filter(({ open, head }) => open && head.sha === sha).map(({ number }) => number),
      holders: world.pulls
        .filter((pull) => pull.open && (pull.head.sha === sha || commitsOf(pull).includes(commit(sha))))
        .map(({ number }) => number),
    })),
    readRules: reading((sha) => {
      if (!rulesAt.has(commit(sha))) rulesAt.set(commit(sha), parseRules(commit(sha)));
      return rulesAt.get(commit(sha));
    }),
    readMergeBase: reading((base, head) => mergeBase(commit(base), commit(head)).sha),
    readChange: reading((base, head) => {
      const version = (sha: string, path: string) =>
        commit(sha).files[path] === undefined ? null : { mode: "100644", blob: `${path} ${commit(sha).files[path]}` };
      const paths = differences(commit(base), commit(head));
      const files = paths.map((path) => ({ path, before: version(base, path), after: version(head, path) }));
      return { files, complete: !paths.includes(HUGE), readBlobs: async () => new Map() };
    }),
    readRole: reading((login) => world.roleOf(login)),
    isMember: reading((_, login) => world.isInTeam(login)),
    readPushes: reading(({ number }) =>
      world.pulls[number - 1].pushes
        .map(({ actor, before, after }) => ({ actor, before: before?.sha ?? null, after: after.sha }))
        .reverse(),
    ),
    readDeployments: reading(() => []),
    readAsked: reading(({ number }) => [...world.pulls[number - 1].asked]),
    // Nobody here answers with a review, so a request stays open.
    readRequested: reading((number) => world.pulls[number - 1].asked.map(({ name }) => name)),
    readEdits: reading(() => []),
    readCommits: reading((number) =>
      commitsOf(world.pulls[number - 1])
        .map(({ sha, parent, author }) => ({
          commit: sha,
          parents: [parent.sha],
          authors: [author],
          committer: author,
        }))
        .reverse(),
    ),
    readRecentPulls: reading(() =>
      world.pulls.map(({ number, head, open, labelEvents }) => {
        return { number, head: head.sha, open, sentBack: labelEvents.some(({ label }) => label === "verify:todo") };
      }),
    ),
    readConversation: reading((number) =>
      world.pulls[number - 1].comments.filter(({ place }) => place === "conversation"),
    ),
    readJobs: reading((run) =>
      world.runs[run - 1].jobs.map(({ id, name, attempt, conclusion, url }) => ({
        id,
        name,
        attempt,
        conclusion,
        url,
        steps: [{ name: "Merge the head into the target", conclusion: "success" }],
      })),
    ),
    hasEnded: reading(
      (run, attempt) => attempt < world.runs[run - 1].attempt || !world.isUnderWay(world.runs[run - 1]),
    ),
    readLog: reading(() => ({ detail: "exit code 1", output: "1 test failed", flaky: 1 })),
    readTestedBase: reading(
      (job) => world.teamRuns.find(({ selectJobs }) => selectJobs.includes(job))?.base.sha ?? null,
    ),
    readQueue: reading((branch, upTo) => {
      const line =
        branch === "main" ? world.queue.map(({ pull, commit }) => ({ pull: pull.number, commit: commit.sha })) : [];
      return upTo ? line.slice(0, line.findIndex(({ commit }) => commit === upTo) + 1) : line;
    }),
    async rerun({ run: id, from }) {
      const run = world.teamRuns.find((run) => run.id === id);
      const began = run.rerun(from);
      if (began) run.tell();
      return run.ended && !began ? "GitHub will not. Push a commit to start it afresh." : undefined;
    },
    allowsThreads: async () => true,
    apply: async (number, write) => apply(world, world.pulls[number - 1], write) as Comment | undefined,
    async publish(check) {
      const { name, title, url } = check;
      const state = publishes === "status" && check.state === "waiting" ? "pending" : check.state;
      const ofRun = publishes === "check-run" && { id: ++world.order, externalId: externalIdOf(check) };
      world.setCheck(check.commit, { name, kind: publishes, state, title, url, creator: US, ...ofRun });
    },
  };
}
