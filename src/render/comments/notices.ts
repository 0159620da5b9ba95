import { code, listed, plain } from "../../base/text.ts";
import { type Ask, askNotices, isTeam } from "../../gate/asks.ts";
import { commentOf, type Request } from "../../gate/commands/requests.ts";
import type { Verdict } from "../../gate/judge.ts";
import type { Limit } from "../../gate/limits.ts";
import { noticeKeys, noticeMarker } from "../../gate/pull/markers.ts";
import type { Actor, Comment, Pull } from "../../gate/pull/pull.ts";
import { inForce, rejectionsIn } from "../../gate/state/in-force.ts";
import type { State } from "../../gate/state/state.ts";
import { isOwnersWord } from "../../rules/cycles/values.ts";
import { checklistTitle } from "../sentences/checklists.ts";
import { describeRefusal, nameOf } from "../sentences/refusals.ts";
import { describeLimit } from "../sentences/verdict.ts";
import { mentions, prose } from "./markdown.ts";

/** Something that we say once, in a comment of its own, because an edit notifies nobody. */
export interface Notice {
  key: string;
  /** People and teams to notify. */
  to: string[];
  text: string;
  /** The thread to say it in. */
  thread?: string;
}

const ifPerson = ({ bot, login }: Actor) => (bot ? [] : [login]);

export const renderNotice = ({ key, to, text }: Notice): string =>
  `${noticeMarker(key)}\n${mentions(to)}${prose(text)}`;

/** The cause names the hour's end, so a pull request gets one of these an hour. */
export const rateLimitNotice = ({ by, thread }: Request, cause: string): Notice => ({
  key: cause,
  to: ifPerson(by),
  text: `${cause} Your command is not lost: it is read once the limit has lifted, at the next sweep or \`/verify\`. The check fails until then.`,
  thread,
});

export const crossedEditNotice = ({ id, changedAt, thread }: Comment, editors: Actor[]): Notice => ({
  key: `crossed ${id} ${changedAt}`,
  to: [...new Set(editors.flatMap(ifPerson))],
  text: "You ticked a box just as its checklist was being rewritten, so your tick may have been lost. Look at the checklist, and tick it again if it is missing.",
  thread,
});

export const fullCommitNotice = ({ head, author }: Pull): Notice => ({
  key: `full ${head}`,
  to: ifPerson(author),
  text: "GitHub allows a commit 1,000 statuses of one name, and this one has run out, so its check no longer follows the summary. Do not merge it as it is. To go on, push a commit; an empty one keeps the approvals.",
});

/** For approvers whom a review request would not reach, or for whom GitHub `refused` one. */
export function askNotice(asks: (Ask & { refused: boolean })[], pull: Pull): Notice {
  const titles = [...new Set(asks.flatMap(({ checklists }) => checklists))].map((one) =>
    plain(checklistTitle(one), 80),
  );
  const waits = titles.length > 1 ? "wait for you. Read each checklist" : "waits for you. Read its checklist";
  const teams = asks.filter(({ name, refused }) => refused && isTeam(name)).map(({ name }) => code(name));
  const unseen = ` GitHub refused a review request for ${listed(teams)}, so this mention may not reach them either, and the author should tell them. The gate's token may not read the team, or the team has no access here. Check the spelling, name users, or use an App token with Members: read.`;
  return {
    key: `ask again ${askNotices(pull).length}`,
    to: [...asks.map(({ name }) => name), ...(teams.length > 0 ? ifPerson(pull.author) : [])],
    text: `${listed(titles)} ${waits}, then write \`/approve\` or \`/reject REASON\`.${teams.length > 0 ? unseen : ""}`,
  };
}

/** Enough for any honest burst; a stranger's flood cannot spend our rate limit on replies. */
const MOST_REPLIES = 20;

function replies(state: State): Notice[] {
  const unanswered = state.record.decisions.filter(({ refused, quiet }) => refused !== undefined && !quiet);
  const notices = new Map<string, Notice>();
  for (const { source, by, kind, via, refused } of unanswered.slice(-MOST_REPLIES)) {
    const said = `Your ${via === "comment" ? nameOf(kind) : via} did not count. ${refused && describeRefusal(refused, kind)}`;
    const text = `${notices.get(source)?.text ?? ""} ${said}`.trim();
    // A mention could set an agent off, and it might answer.
    const to = by.endsWith("[bot]") ? [] : [by];
    notices.set(source, { key: source, to, text, thread: commentOf(source, state.pull)?.thread });
  }
  return [...notices.values()];
}

/** Pull requests hold these keys, so they stay as they are however the notice is worded. */
function limitKey({ kind, count }: Limit): string {
  const plural = count === 1 ? "" : "s";
  return kind === "iterations" ? `blocked rejected iteration${plural}` : `blocked change${plural} without progress`;
}

const ASK_FOR_REASON = "Your rejection stands, but the author needs to know why. Write `/reject REASON`.";

function calls(state: State, verdict: Verdict): Notice[] {
  const standing = inForce(state, "reject");
  const notices = standing
    .filter(({ by, quiet }) => !quiet && !standing.some((other) => other.by === by && other.text))
    .map(({ id, by }): Notice => ({ key: `reason ${id}`, to: [by], text: ASK_FOR_REASON }));
  if (verdict.limit) {
    const rejecters = rejectionsIn(state.record).map(({ by }) => by);
    const { approval, codeowners } = state.rules.config;
    const named = approval.approvers.filter((name) => !(codeowners && isOwnersWord(name)));
    const people = [...rejecters, ...named, ...ifPerson(state.pull.author)];
    const text = `This pull request is BLOCKED after ${describeLimit(verdict.limit)}. A person should decide whether to replan it, take it over or close it. A head that passes still passes.`;
    notices.push({ key: limitKey(verdict.limit), to: [...new Set(people)].slice(0, 10), text });
  }
  return notices;
}

export function noticesDue(state: State, verdict: Verdict): Notice[] {
  const posted = noticeKeys(state.pull.comments, state.pull.identity);
  return [...replies(state), ...calls(state, verdict)].filter(({ key }) => !posted.has(key));
}

/** The comments whose command counted, and that do not have our reaction yet. */
export function reactionsDue({ record, pull }: State): Comment[] {
  const counted = record.decisions.filter(({ refused, withdrawn }) => refused === undefined && !withdrawn);
  const sources = new Set(counted.map(({ source }) => source));
  return [...sources].flatMap((source) => commentOf(source, pull) ?? []).filter(({ acknowledged }) => !acknowledged);
}
