import { isOurs, marker, noticeKeys, readMarker } from "../pull/markers.ts";
import { type Actor, type Comment, LABELS, type LabelEvent, type Pull } from "../pull/pull.ts";
import type { Decision, PullRecord } from "../record/record.ts";
import { type Command, parseCommands } from "./parse-commands.ts";

/** A command as somebody gave it, not yet weighed. */
export interface Request extends Command {
  id: string;
  source: string;
  via: Decision["via"];
  by: Actor;
  at: number;
  edited: boolean;
  /** Who edited it last, if not its author. */
  editor?: string;
  /** The first comment of the thread that it was written in. */
  thread?: string;
  /** The commit that a review or a button was for. */
  commit?: string;
  /** What we answered before the record was lost. */
  answer?: "counted" | "refused";
}

export interface Press {
  by: string;
  kind: "approve" | "reject" | "verify";
  commit: string;
}

/** GitHub keeps no trace of a button's press, so the App leaves one as a comment, which is then weighed like any other. */
export const pressMarker = (press: Press): string => marker("press", { version: 1, ...press });

/** Each kind of comment has ids of its own. A reply is keyed by this. */
export const sourceOf = ({ place, id }: Comment): string => `${place[0]}${id}`;

type Read = Pick<Pull, "comments" | "labelEvents" | "identity"> & Partial<Pick<Pull, "unlabelEvents">>;
type Given = Command & Partial<Request>;

export const otherEditor = ({ editor, author }: Comment): string | undefined =>
  editor === null || editor === author.login ? undefined : editor;

function givenIn(comment: Comment, pull: Read, reviews: boolean): Given[] {
  if (isOurs(comment, pull.identity, "press")) {
    const { by, kind, commit } = readMarker(comment.body);
    if (typeof by !== "string" || (kind !== "approve" && kind !== "reject" && kind !== "verify")) return [];
    return [{ kind, words: "", note: "", by: { login: by, bot: by.endsWith("[bot]") }, commit: String(commit) }];
  }
  if (isOurs(comment, pull.identity) || comment.review?.state === "DISMISSED") return [];

  const commands: Given[] = parseCommands(comment.body);
  const kind = ({ APPROVED: "approve", CHANGES_REQUESTED: "reject" } as const)[comment.review?.state ?? ""];
  if (reviews && kind && !commands.some((command) => command.kind === kind && !command.doubt)) {
    // The review is its author's, even if its text no longer is.
    const note = otherEditor(comment) ? "" : comment.body;
    const review = { kind, words: "", note, via: "review", edited: false, editor: undefined } as const;
    return [...commands.filter((command) => command.kind !== kind), review];
  }
  return commands;
}

function fromComments(pull: Read, reviews: boolean): Request[] {
  const replied = noticeKeys(pull.comments, pull.identity);
  return pull.comments.flatMap((comment) => {
    const source = sourceOf(comment);
    const answer = replied.has(source) ? "refused" : comment.acknowledged ? "counted" : undefined;
    return givenIn(comment, pull, reviews).map(
      (given, position, all): Request => ({
        // What was only in doubt can be made plain by an edit, and is then new.
        id: `${source}:${given.kind}:${given.doubt ?? all.slice(0, position).filter(({ kind, doubt }) => kind === given.kind && !doubt).length}`,
        source,
        via: "comment",
        by: comment.author,
        // Each takes the time that opens the gate least.
        at: given.kind === "reject" || given.kind === "withdraw" ? comment.changedAt : comment.createdAt,
        edited: comment.editor !== null,
        editor: otherEditor(comment),
        thread: comment.thread,
        commit: comment.review?.commit,
        answer,
        ...given,
      }),
    );
  });
}

function fromLabels(pull: Read): Request[] {
  const replied = noticeKeys(pull.comments, pull.identity);
  const given = (kind: Command["kind"], label: string, events: LabelEvent[] = []) =>
    events
      .filter((event) => event.label === label)
      .map(({ id, actor, at }): Request => {
        const answer = replied.has(id) ? "refused" : undefined;
        return { id, source: id, via: "label", kind, words: "", note: "", by: actor, at, edited: false, answer };
      });
  return [
    ...given("approve", LABELS.approved, pull.labelEvents),
    ...given("reject", LABELS.rejected, pull.labelEvents),
    ...given("withdraw", LABELS.approved, pull.unlabelEvents).filter(({ by }) => by.login !== pull.identity),
  ];
}

/** Every command that GitHub shows, oldest first. Within one second a rejection comes first and a withdrawal last, so each wins. */
export function readRequests(pull: Read, reviews: boolean): Request[] {
  const rank = (request: Request) => (request.kind === "reject" ? 0 : request.kind === "withdraw" ? 2 : 1);
  return [...fromComments(pull, reviews), ...fromLabels(pull)].sort((a, b) => a.at - b.at || rank(a) - rank(b));
}

export function notYetWeighed(requests: Request[], record: PullRecord): Request[] {
  const weighed = new Set(record.decisions.map(({ id }) => id));
  // A rejection may have come after we read, within the last second that was forgotten. Weighing one twice is safe.
  const isLater = ({ kind, at }: Request) => (kind === "reject" ? at >= record.weighedUntil : at > record.weighedUntil);
  return requests.filter((request) => isLater(request) && !weighed.has(request.id));
}

export const commentOf = (source: string, pull: Pull): Comment | undefined =>
  pull.comments.find((comment) => sourceOf(comment) === source);
