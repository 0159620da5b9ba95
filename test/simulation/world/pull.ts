// One pull request: what GitHub would show of it, and what only the oracle knows.
import type { Commit } from "./repository.ts";

export const US = "verify-cycles[bot]";
export const RECORD = "<!-- verify-cycles:record ";

export interface Comment {
  id: string;
  place: string;
  author: { login: string };
  body: string;
  editor: string | null;
  thread?: string;
  review?: { state: string; commit: string };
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
  /** It was edited before it was on record, so nobody can tell when it was said. */
  blurred?: boolean;
}

/** What a pull request is, from one moment on. */
export interface Standing {
  head: Commit;
  /** What its change is measured against. */
  base: Commit;
  baseBranch: string;
  target: string;
  rules: Commit;
  draft: boolean;
  change: string;
  paths: string[];
}

/** A summary that we wrote. `read` is when its reconcile read the pull request. */
export interface Shown extends Standing, Moment {
  body: string;
  read: number;
  /** By the id of each cycle, and `review`. */
  rows: Map<string, { icon: string; result: string }>;
  /** Its cycles were selected, and so its reconcile could weigh every command. */
  planned: boolean;
  /** The cycles that had truly passed on its head, each with a commit that the head was merged into for that. */
  passes: { text: string; base: Commit }[];
}

/** Our choice to run one cycle. */
export interface Start extends Moment {
  run: number;
  attempt: number;
  head: Commit;
  /** The branch that the head is merged into, and its commit. */
  into: string;
  base: Commit;
  text: string;
}

/** What our record can know. A reconcile writes what it read and what it learnt, over whatever is there by then. */
export interface Kept {
  /** Since the record was last lost. */
  shown: Shown[];
  /** The order of the tampering that last cost the record. */
  lost: number;
  /** The first summary whose reconcile knew of each, and the first that could weigh it too. */
  recorded: Map<Said | Start, Shown>;
  weighed: Map<Said, Shown>;
}

export const nothingKept = (lost = 0): Kept => ({ shown: [], lost, recorded: new Map(), weighed: new Map() });

export class SimPull {
  /** The order in which it was closed; 0 while it is open. */
  closed = 0;
  draft = false;
  branch = "main";
  /** The pull request under it in a stack. */
  below?: SimPull;
  head: Commit;
  updatedAt = 0;
  labels: string[] = [];
  comments: Comment[] = [];
  asked: { name: string; at: number }[] = [];
  labelEvents = [];
  unlabelEvents = [];
  deletions: ({ id: string; actor: string; author: string } & Moment)[] = [];
  pushes: { actor: string; before: Commit | null; after: Commit; order: number }[] = [];

  said: Said[] = [];
  /** The comments in which someone who may reject has a `/reject` that is perhaps not their word. */
  doubtful: string[] = [];
  standings: (Standing & Moment)[] = [];
  kept = nothingKept();
  /** What each further summary knows, by its comment. */
  spares = new Map<string, Kept>();
  /** The comment that holds our latest summary, and the checklist that we last wrote into each other comment. */
  summary: string | null = null;
  checklists = new Map<string, string>();
  /** The comments from which somebody has taken a box. */
  shortened = new Set<string>();
  /** The checklists whose boxes were ticked: all of them, or all that were left. */
  ticked = new Set<string>();
  partlyTicked = new Set<string>();
  /** The order of the last tampering with the record. */
  tampered = 0;
  losses = 0;
  /** Every summary that we wrote, whatever became of it. */
  summaries: Shown[] = [];
  /** How often a dispatch or a re-run of the gate's workflow has arrived. */
  dispatches = 0;
  starts: Start[] = [];
  number: number;

  constructor(number: number) {
    this.number = number;
  }

  get open() {
    return this.closed === 0;
  }

  /** The branch that gives the rules. */
  get target(): string {
    return this.below?.target ?? this.branch;
  }

  get standing() {
    return this.standings.at(-1);
  }

  /** All that it has been, from a moment until now. */
  since({ order }: Pick<Moment, "order">) {
    return this.standings.slice(
      Math.max(
        0,
        this.standings.findLastIndex((standing) => standing.order < order),
      ),
    );
  }

  /** The comment that a reconcile would take the record from, unless somebody else has edited it. */
  get untouchedSummary(): string | undefined {
    const first = this.comments.find(
      ({ author, place, body }) => author.login === US && place === "conversation" && body.startsWith(RECORD),
    );
    return (first?.editor ?? US) === US ? first?.id : undefined;
  }

  get recordIsLost(): boolean {
    return this.summary !== null && this.untouchedSummary !== this.summary;
  }
}
