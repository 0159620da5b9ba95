// Everything that is true in one history: what GitHub would show, and what only the oracle knows.
import type { Act, CiStep, History } from "./history.ts";
import { type Comment, type Moment, SimPull } from "./pull.ts";
import {
  CONFIG,
  type Commit,
  changeOf,
  configAt,
  configText,
  cycleFile,
  cycleText,
  makeCommit,
  SCRIPT,
} from "./repository.ts";
import { TEAM_WORKFLOW, TeamRun, workflowText } from "./team.ts";

export const HOUR = 3_600_000;

interface Check {
  name: string;
  state: string;
  title: string;
  [detail: string]: unknown;
}

export interface Job {
  id: number;
  name: string;
  /** Its place in the team's own matrix. */
  leg: number;
  attempt: number;
  conclusion: string | null;
  url: string;
  head: Commit;
  text: string;
  advisory: boolean;
  /** We cancelled it. */
  dropped?: boolean;
}

/** A place in the merge queue, with the commit that would be merged. */
export interface Group {
  pull: SimPull;
  commit: Commit;
}

export interface Run {
  id: number;
  pull: SimPull;
  group?: Group;
  attempt: number;
  jobs: Job[];
  /** The Action's `plan` job, while it is under way or if it failed. */
  plan?: "running" | "failed";
  words?: string;
}

/** A sweep has no pull request. With `group`, the event is about that, and not about its pull request. */
export interface Event {
  kind: "look" | "report" | "sweep";
  pull?: SimPull;
  group?: Group;
  run?: Run;
  words?: string;
  swept?: boolean;
  /** A sweep of only what is at this commit. */
  commit?: Commit;
  /** What its payload says. */
  news?: object;
  /** So many reads still give this view of the pull request, or find none. */
  lag?: { reads: number; view?: object };
}

export type Doing = (world: World, pull: SimPull, act: Act) => void;

export const picked = <T>(items: T[], pick = 0): T | undefined => items[items.length - 1 - (pick % items.length)];

const ROLES = { admin: "admin", maintainer: "maintain", stranger: "none" };

export class World {
  now = Date.UTC(2030, 0, 1);
  order = 0;
  commits = new Map<string, Commit>();
  branches: Record<string, Commit>;
  pulls: SimPull[] = [];
  /** Where an act happens unless it says otherwise: the first pull request, or the last that work has moved to. */
  focus: SimPull;
  queue: Group[] = [];
  roleChanges: { login: string; role: string; order: number }[] = [];
  repositoryLabels: string[] = [];
  checks = new Map<string, Check[]>();
  runs: Run[] = [];
  teamRuns: TeamRun[] = [];
  /** What the select step makes of the record. Null if it has none that it can use. */
  readSkipped: (run: TeamRun) => string[] | null;
  /** The team has mended a select step that always lied. */
  mended = false;
  events: Event[] = [];
  /** How often two reconciles of one pull request were under way at once. */
  overlaps = 0;
  modelIsDown = false;
  modelSkipsAll = false;
  /** Each cycle text and change for which the model said "skip". */
  skips = new Set<string>();
  /** The same, where it was only shown the files that had changed since a pass or a signature. */
  skipsSince: { text: string; change: string; shown: string[] }[] = [];
  /** An event was lost or a reconcile failed, so that only a sweep can put things right. */
  needsSweep = false;
  /** The order in which the last sweep began that nothing troubled. */
  swept = 0;
  /** The order of the last act that may rightly cost an approval, though the change and the rules stay the same. */
  unsettled = 0;
  /** The pull requests and groups that are being reconciled. */
  busy: (SimPull | Group)[] = [];
  /** Every write, start and question to the model. */
  effects: string[] = [];
  /** The interesting states that this history has reached. */
  reached = new Set<string>();
  violation: string | null = null;
  settings: History["settings"];
  history: History;
  trace?: (line: string) => void;

  constructor(history: History) {
    this.history = history;
    this.settings = history.settings ?? [];
    const root = makeCommit(this.commits, null, {
      "a.js": "first",
      "b.js": "first",
      [SCRIPT]: "first",
      [CONFIG]: configText(this.settings),
      ...(history.ci && { [TEAM_WORKFLOW]: workflowText(history.ci) }),
      ...Object.fromEntries(history.cycles.map((id) => [cycleFile(id), cycleText(id)])),
    });
    const withoutCycles = Object.fromEntries(history.cycles.map((id) => [cycleFile(id), undefined]));
    this.branches = { main: root, lax: makeCommit(this.commits, root, withoutCycles) };
  }

  moment(): Moment {
    return { at: this.now, order: ++this.order };
  }

  roleOf(login: string, order = Infinity): string {
    if (login === "author") return this.history.role ?? "write";
    const changed = this.roleChanges.findLast((change) => change.login === login && change.order <= order);
    return changed?.role ?? ROLES[login] ?? "write";
  }

  /** The team that the `pay` cycle names. */
  isInTeam(login: string) {
    return login === "colleague" || login === "maintainer";
  }

  baseOf(pull: SimPull): Commit {
    return pull.below?.head ?? this.branches[pull.target];
  }

  requiredCheck({ target }: SimPull): string {
    const listed = configAt(this.branches.main).branches ?? ["main"];
    return listed.includes(target) ? "verify-cycles" : `verify-cycles (${target})`;
  }

  openPull(head: Commit, where: Partial<Pick<SimPull, "branch" | "below">> = {}): SimPull {
    const pull = Object.assign(new SimPull(this.pulls.length + 1), where);
    this.pulls.push(pull);
    this.focus ??= pull;
    this.push(pull, "author", head);
    return pull;
  }

  push(pull: SimPull, actor: string, after: Commit) {
    pull.pushes.push({ actor, before: pull.head ?? null, after, order: ++this.order });
    pull.head = after;
    this.announce(pull);
    if (this.history.ci?.push) new TeamRun(this, "push", pull);
    if (this.history.ci) new TeamRun(this, "pull_request", pull);
  }

  /** After news of a commit's checks. */
  lookAt(commit: Commit) {
    if (this.history.door === "action") this.events.push({ kind: "sweep", commit });
    else for (const pull of this.pulls) if (pull.open && pull.head === commit) this.events.push({ kind: "look", pull });
    for (const group of this.queue)
      if (group.commit === commit) this.events.push({ kind: "look", pull: group.pull, group });
  }

  advanceTeam(how: CiStep = {}) {
    for (const run of this.teamRuns) if (!run.ended) run.advance(how);
  }

  /** After a change of its head or its state, which also costs it and those behind it their place in the queue. */
  announce(pull: SimPull) {
    const { head, draft, open } = pull;
    const place = this.queue.findIndex((group) => group.pull === pull);
    if (place >= 0) this.queue.splice(place);
    pull.updatedAt = this.now;
    this.restand(pull);
    const news = { kind: "state", head: head.sha, baseBranch: this.baseBranchOf(pull), draft, open, at: this.now };
    this.events.push({ kind: "look", pull, news });
  }

  baseBranchOf({ below, target }: SimPull) {
    return below ? `topic-${below.number}` : target;
  }

  restand(pull: SimPull) {
    const { head, target, draft } = pull;
    const base = this.baseOf(pull);
    const rules = this.branches[target];
    const baseBranch = this.baseBranchOf(pull);
    pull.standings.push({ head, base, baseBranch, target, rules, draft, ...changeOf(base, head), ...this.moment() });
    for (const above of this.pulls.filter(({ below }) => below === pull)) {
      const before = above.standing;
      this.restand(above);
      // GitHub sends no event for a pull request whose base is rewritten.
      this.needsSweep ||= before.change !== above.standing.change || before.target !== above.target;
    }
  }

  addComment(pull: SimPull, by: string, body: string, more = {}) {
    const id = String(++this.order);
    const comment = {
      id,
      nodeId: id,
      url: `https://github.test/comments/${id}`,
      place: "conversation",
      author: { login: by, bot: by.endsWith("[bot]") },
      body,
      createdAt: this.now,
      changedAt: this.now,
      editor: null,
      acknowledged: false,
      ...more,
    };
    pull.comments.push(comment);
    return comment;
  }

  /** A comment is replaced and never altered, so that what a reconcile has read stays as it was. */
  alterComment(pull: SimPull, id: string, changes: object) {
    pull.comments = pull.comments.map((comment) => (comment.id === id ? { ...comment, ...changes } : comment));
  }

  editComment(pull: SimPull, id: string, editor: string, body: string) {
    this.alterComment(pull, id, { body, editor, changedAt: this.now });
  }

  /** Only the conversation keeps a trace of a deletion. A thread goes on under its next comment. */
  deleteComment(pull: SimPull, { id, place, author }: Comment, actor: string) {
    pull.comments = pull.comments.filter((comment) => comment.id !== id);
    const replies = pull.comments.filter(({ thread }) => thread === id);
    for (const reply of replies) this.alterComment(pull, reply.id, { thread: replies[0].id });
    if (place === "conversation") pull.deletions.push({ id, actor, author: author.login, ...this.moment() });
  }

  addLabel(pull: SimPull, login: string, label: string) {
    pull.labels.push(label);
    const actor = { login, bot: login.endsWith("[bot]") };
    pull.labelEvents.push({ id: `label${this.order + 1}`, label, actor, ...this.moment() });
  }

  removeLabel(pull: SimPull, login: string, label: string) {
    if (!pull.labels.includes(label)) return;
    pull.labels = pull.labels.filter((other) => other !== label);
    const actor = { login, bot: login.endsWith("[bot]") };
    pull.unlabelEvents.push({ id: `label${this.order + 1}`, label, actor, ...this.moment() });
  }

  checkOn(commit: Commit, name: string) {
    return this.checks.get(commit.sha)?.find((check) => check.name === name);
  }

  setCheck(sha: string, check: Check) {
    this.checks.set(sha, [...(this.checks.get(sha) ?? []).filter(({ name }) => name !== check.name), check]);
  }

  isUnderWay(run: Run) {
    return (
      run.plan === "running" ||
      run.jobs.some(({ conclusion }) => conclusion === null) ||
      (this.history.door === "action" && this.events.some((event) => event.run === run))
    );
  }

  endJob(run: Run, job: Job, conclusion: string) {
    job.conclusion = conclusion;
    if (run.jobs.every((job) => job.conclusion !== null))
      this.events.push({ kind: "report", pull: run.pull, group: run.group, run });
  }

  /** With `leg`, only the jobs in that place of the matrix end so, and the others pass. */
  endJobs(conclusion: string, leg?: number) {
    for (const run of this.runs) {
      for (const job of run.jobs.filter((job) => job.conclusion === null)) {
        const fate = job.advisory && this.history.advice;
        if (fate !== "hangs")
          this.endJob(run, job, fate ? "failure" : (leg ?? job.leg) === job.leg ? conclusion : "success");
      }
    }
  }

  /** The gate catches errors, so a broken promise is noted here and thrown once it has returned. */
  violate(message: string) {
    this.violation ??= message;
  }
}
