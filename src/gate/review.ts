import { code, listed } from "../base/text.ts";
import { MAX_FILES } from "../change/change.ts";
import { rejectionsIn } from "./commands/in-force.ts";
import { stampOf } from "./rules.ts";
import type { State } from "./state.ts";

/** The built-in checklist, for every cause to need a person that is not a cycle. */
export const REVIEW = "review";

export interface Cause {
  kind: "required" | "rejection" | "record" | "deletion" | "incomplete" | "rules";
  text: string;
  /** When it arose, if not with the change. */
  at?: number;
}

export function reviewCauses({ rules, facts, record, pull }: State): Cause[] {
  const causes: Cause[] = facts.judges.map((name) => ({
    kind: "rules",
    text: `It changes ${code(name)}, which is part of what judges it. Check that nothing is weakened.`,
  }));
  if (rules.config.check === "required") {
    causes.push({ kind: "required", text: "Every pull request here needs a person (`check: required`)." });
  }
  if (!facts.complete) {
    causes.push({ kind: "incomplete", text: `It changes more than ${MAX_FILES} files, too many to list.` });
  }
  const rejecters = new Set(rejectionsIn(record).map(({ by }) => by));
  if (rejecters.size > 0) {
    causes.push({
      kind: "rejection",
      text: `It was rejected earlier, by ${listed([...rejecters])}. Check that the reasons are met.`,
    });
  }
  if (record.lostAt !== null) {
    const text = "The summary comment was edited or deleted, so a rejection may be missing. Check the timeline.";
    causes.push({ kind: "record", text, at: record.lostAt });
  }
  const deletions = pull.deletions.filter(({ actor, author }) => actor !== author);
  if (deletions.length > 0) {
    const [actors, authors] = [deletions.map(({ actor }) => actor), deletions.map(({ author }) => author)];
    const text = `${listed([...new Set(actors)])} deleted a comment by ${listed([...new Set(authors)])}. Check that no objection was hidden.`;
    causes.push({ kind: "deletion", text, at: Math.max(...deletions.map(({ at }) => at)) });
  }
  return causes;
}

/** A new cause needs a new signature. A rejection is left out: it voids earlier signatures by itself. */
export const reviewStamp = (causes: Cause[], { rules }: State): string =>
  stampOf(
    causes.filter(({ kind }) => kind !== "rejection"),
    rules.config,
  );
