import { plain } from "../base/text.ts";
import { rejectionsIn, standingRejections } from "../gate/commands/in-force.ts";
import { commentOf } from "../gate/commands/requests.ts";
import type { Verdict } from "../gate/judge.ts";
import type { Comment } from "../gate/pull.ts";
import { noticeKeys } from "../gate/record/markers.ts";
import type { Decision } from "../gate/record/record.ts";
import type { State } from "../gate/state.ts";

/** Something that we say once, in a comment of its own, because an edit notifies nobody. */
export interface Notice {
  key: string;
  /** People and teams to notify. */
  to: string[];
  text: string;
  /** The thread to say it in. */
  thread?: string;
}

/** Enough for any honest burst; a stranger's flood cannot spend our rate limit on replies. */
const MOST_REPLIES = 20;

const nameOf = ({ kind, via }: Decision) => {
  if (via === "comment") return ["approve", "reject", "verify"].includes(kind) ? `\`/${kind}\`` : `\`/verify ${kind}\``;
  return via;
};

function replies(state: State): Notice[] {
  const unanswered = state.record.decisions.filter(({ refused, quiet }) => refused !== undefined && !quiet);
  const notices = new Map<string, Notice>();
  for (const decision of unanswered.slice(-MOST_REPLIES)) {
    const { source, by } = decision;
    const text =
      `${notices.get(source)?.text ?? ""} Your ${nameOf(decision)} did not count. ${decision.refused}`.trim();
    // A mention could set an agent off, and it might answer.
    notices.set(source, {
      key: source,
      to: by.endsWith("[bot]") ? [] : [by],
      text,
      thread: commentOf(source, state.pull)?.thread,
    });
  }
  return [...notices.values()];
}

function calls(state: State, verdict: Verdict): Notice[] {
  const notices: Notice[] = [];
  const standing = standingRejections(state);
  for (const { id, by } of standing.filter(({ by }) => !standing.some((other) => other.by === by && other.text))) {
    notices.push({
      key: `reason ${id}`,
      to: [by],
      text: "Your rejection stands, but the author needs to know why. Write `/reject REASON`.",
    });
  }
  for (const { id, title, approvers, state: standing } of verdict.checklists) {
    if (verdict.column !== "check" || standing !== "waiting" || approvers.length === 0) continue;
    const text = `${plain(title)} waits for you. Read its checklist, then write \`/approve\` or \`/reject REASON\`.`;
    notices.push({ key: `ask ${verdict.iteration} ${id}`, to: approvers, text });
  }
  if (verdict.blocked) {
    const { author } = state.pull;
    const people = [
      ...rejectionsIn(state.record).map(({ by }) => by),
      ...state.rules.config.approval.approvers,
      ...(author.bot ? [] : [author.login]),
    ];
    const text = `This pull request is BLOCKED after ${verdict.blocked}. A person should decide whether to replan it, take it over or close it. A head that passes still passes.`;
    notices.push({
      key: `blocked ${verdict.blocked.replace(/^\d+ /, "")}`,
      to: [...new Set(people)].slice(0, 10),
      text,
    });
  }
  return notices;
}

export function noticesDue(state: State, verdict: Verdict): Notice[] {
  const posted = noticeKeys(state.pull.comments, state.pull.identity);
  return [...replies(state), ...calls(state, verdict)].filter(({ key }) => !posted.has(key));
}

/** The comments whose command counted, and that do not have our reaction yet. */
export function reactionsDue({ record, pull }: State): Comment[] {
  const sources = record.decisions
    .filter(({ refused, withdrawn }) => refused === undefined && !withdrawn)
    .map(({ source }) => source);
  return [...new Set(sources)]
    .flatMap((source) => commentOf(source, pull) ?? [])
    .filter(({ acknowledged }) => !acknowledged);
}
