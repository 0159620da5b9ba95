// Everything that is true in one history: what GitHub would show, and what only the oracle knows.
import type { History } from "./history.ts";
import { CONFIG, type Commit, changeOf, configText, cycleFile, cycleText, makeCommit, SCRIPT } from "./repository.ts";

export const US = "verify-cycles[bot]";
export const RECORD = "<!-- verify-cycles:record ";
export const HOUR = 3_600_000;

export interface Comment {
  id: string;
  place: string;
  author: { login: string };
  body: string;
  editor: string | null;
  thread?: string;
  review?: { state: string; commit: string };
}

interface Check {
  name: string;
  state: string;
  title: string;
  [detail: string]: unknown;
}

/** When something happened: by GitHub's clock, and in the true order. */
export interface Moment {
  at: number;
  order: number;
}

/** A command as its author meant it. */
export interface Said extends Moment {
  kind: string;
  by: string;
  comment?: string;
  /** The checklist or cycle that it names, or in whose thread it stands. */
  id?: string;
  /** The checklist in whose thread it stands. */
  thread?: string;
  commit?: Commit;
  /** It gives no reason. */
  bare?: boolean;
  review?: boolean;
  edited?: boolean;
  /** GitHub no longer shows it. */
  gone?: boolean;
  /** A reconcile read it and then wrote a record, which has not been lost since. */
  recorded?: boolean;
}

/** What a pull request is, from one moment on. */
export interface Standing {
  head: Commit;
  rules: Commit;
  change: string;
  paths: string[];
}

export class SimPull {
  open = true;
  draft = false;
  target = "main";
  head: Commit;
  labels: string[] = [];
  comments: Comment[] = [];
  labelEvents = [];
  deletions: ({ id: string; actor: string; author: string } & Moment)[] = [];
  pushes: { actor: string; before: Commit | null; after: Commit; order: number }[] = [];

  said: Said[] = [];
  standings: (Standing & Moment)[] = [];
  /** Each summary that we wrote since the record was last lost. */
  shown: (Standing & Moment & { body: string })[] = [];
  /** The comment that holds our latest summary, and the checklist that we last wrote into each other comment. */
  summary: string | null = null;
  checklists = new Map<string, string>();
  ticked = new Set<string>();
  /** The order of the last tampering, and the last one that cost the record. */
  tampered = 0;
  lost = 0;
  starts: { run: Run; attempt: number; head: Commit; text: string; recorded?: boolean }[] = [];
  number: number;

  constructor(number: number) {
    this.number = number;
  }

  get standing() {
    return this.standings.at(-1);
  }

  get recordIsLost(): boolean {
    if (this.summary === null) return false;
    const first = this.comments.find(
      ({ author, place, body }) => author.login === US && place === "conversation" && body.startsWith(RECORD),
    );
    return first?.id !== this.summary || (first.editor ?? US) !== US;
  }
}

export interface Job {
  id: number;
  name: string;
  attempt: number;
  conclusion: string | null;
  url: string;
  head: Commit;
  text: string;
}

export interface Run {
  id: number;
  pull: SimPull;
  attempt: number;
  jobs: Job[];
  /** The Action's `plan` job, while it is under way or if it failed. */
  plan?: "running" | "failed";
  words?: string;
}

export type Event =
  | { kind: "look"; pull: SimPull; words?: string; run?: Run; swept?: boolean }
  | { kind: "report"; pull: SimPull; run: Run }
  | { kind: "sweep"; pull?: undefined; run?: undefined };

export class World {
  now = Date.UTC(2030, 0, 1);
  order = 0;
  commits = new Map<string, Commit>();
  branches: Record<string, Commit>;
  pulls: SimPull[] = [];
  repositoryLabels: string[] = [];
  checks = new Map<string, Check[]>();
  runs: Run[] = [];
  events: Event[] = [];
  modelIsDown = false;
  /** Each cycle text and change for which the model said "skip". */
  skips = new Set<string>();
  /** An event was lost or a reconcile failed, so that only a sweep can put things right. */
  needsSweep = false;
  /** Pull requests that are being reconciled; each has one reconcile at a time. */
  busy = new Set<SimPull>();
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
      ...Object.fromEntries(history.cycles.map((id) => [cycleFile(id), cycleText(id)])),
    });
    const withoutCycles = Object.fromEntries(history.cycles.map((id) => [cycleFile(id), undefined]));
    this.branches = { main: root, lax: makeCommit(this.commits, root, withoutCycles) };
  }

  moment(): Moment {
    return { at: this.now, order: ++this.order };
  }

  roleOf(login: string) {
    const roles = { author: this.history.role ?? "write", admin: "admin", maintainer: "maintain", stranger: "none" };
    return roles[login] ?? "write";
  }

  /** The team that the `pay` cycle names. */
  isInTeam(login: string) {
    return login === "colleague" || login === "maintainer";
  }

  openPull(head: Commit) {
    const pull = new SimPull(this.pulls.length + 1);
    this.pulls.push(pull);
    this.push(pull, "author", head);
  }

  push(pull: SimPull, actor: string, after: Commit) {
    pull.pushes.push({ actor, before: pull.head ?? null, after, order: ++this.order });
    pull.head = after;
    this.restand(pull);
    this.events.push({ kind: "look", pull });
  }

  restand(pull: SimPull) {
    const rules = this.branches[pull.target];
    pull.standings.push({ head: pull.head, rules, ...changeOf(rules, pull.head), ...this.moment() });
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
    pull.labelEvents.push({ id: `label${++this.order}`, label, actor, at: this.now });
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
    if (run.jobs.every((job) => job.conclusion !== null)) this.events.push({ kind: "report", pull: run.pull, run });
  }

  endJobs(conclusion: string) {
    for (const run of this.runs) {
      for (const job of run.jobs) if (job.conclusion === null) this.endJob(run, job, conclusion);
    }
  }

  /** The gate catches errors, so a broken promise is noted here and thrown once it has returned. */
  violate(message: string) {
    this.violation ??= message;
  }
}
