// Version 1 of the record stamped `review` with the sentences that it showed. All but `restampVersion1` is a frozen copy
// of how it made them, which must never change: it is how an approval from then is recognised.

import { isOurs } from "./pull/markers.ts";
import type { Signed } from "./record/record.ts";
import { type Cause, REVIEW, reviewCauses, reviewStamp } from "./requirements/review.ts";
import { signatureStamp, ticksStamp } from "./state/stamps.ts";
import type { State } from "./state/state.ts";

const inBackticks = (name: string) =>
  `\`${name
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replaceAll("`", "'")
    .trim()}\``;

function inWords(names: string[]): string {
  const shown = names.length > 3 ? [...names.slice(0, 3), `${names.length - 3} more`] : names;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : (shown[0] ?? "");
}

function inVersion1(cause: Cause): object[] {
  switch (cause.kind) {
    case "judge":
    case "more-judges": {
      const name = inBackticks(cause.kind === "judge" ? cause.name : `${cause.count} more`);
      return [
        { kind: "rules", text: `It changes ${name}, which is part of what judges it. Check that nothing is weakened.` },
      ];
    }
    case "required":
      return [{ kind: "required", text: "Every pull request here needs a person (`check: required`)." }];
    case "incomplete":
      return [{ kind: "incomplete", text: "It changes more than 3000 files, too many to list." }];
    case "lost-record": {
      const text = "The summary comment was edited or deleted, so a rejection may be missing. Check the timeline.";
      return [{ kind: "record", text, at: cause.at }];
    }
    case "deletion": {
      const text = `${inWords(cause.actors)} deleted a comment by ${inWords(cause.authors)}. Check that no objection was hidden.`;
      return [{ kind: "deletion", text, at: cause.at }];
    }
    case "rejection":
      return [];
    default:
      // Version 1 did not know this cause, so nothing that it stamped covers it.
      return [cause];
  }
}

/**
 * Gives today's stamp to what version 1 stamped for today's causes: signatures, showings and ticks. An old stamp can only
 * be recognised while its causes hold, and a force-push can bring them back, so this runs on every look.
 */
export function restampVersion1(state: State): State {
  const { record, pull, rules } = state;
  const causes = reviewCauses(state);
  if (causes.length === 0) return state;
  const old = { id: REVIEW, stamp: signatureStamp(causes.flatMap(inVersion1), rules.config) };
  const now = { id: REVIEW, stamp: reviewStamp(causes, state) };
  const restamp = (all: Signed[]) => all.map((signed) => (signed.stamp === old.stamp ? now : signed));
  const [oldTicks, ticks] = [ticksStamp(old, state), ticksStamp(now, state)];
  const comments = pull.comments.map((comment) =>
    isOurs(comment, pull.identity, "checklist") ? { ...comment, body: comment.body.replace(oldTicks, ticks) } : comment,
  );
  const decisions = record.decisions.map((one) => (one.signs ? { ...one, signs: restamp(one.signs) } : one));
  const shown = record.shown.map((showing) => ({ ...showing, checklists: restamp(showing.checklists) }));
  return { ...state, pull: { ...pull, comments }, record: { ...record, decisions, shown } };
}
