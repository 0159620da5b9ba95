import type { RejectedElsewhere, Run } from "../record/record.ts";
import { rejectionsIn } from "../state/in-force.ts";
import { signatureStamp } from "../state/stamps.ts";
import type { State } from "../state/state.ts";
import { unprovenRuns } from "./fails-before.ts";

/** The built-in checklist, for every cause to need a person that is not a cycle. */
export const REVIEW = "review";

export type Cause =
  /** It changes this, which is part of what judges it. */
  | { kind: "judge"; name: string }
  | { kind: "more-judges"; count: number }
  | { kind: "required" | "incomplete" }
  | { kind: "unproven"; run: Run }
  | { kind: "rejection"; by: string[] }
  | ({ kind: "rejected-elsewhere" } & RejectedElsewhere)
  | { kind: "lost-record"; at: number }
  | { kind: "deletion"; actors: string[]; authors: string[]; at: number };

const distinct = (names: string[]) => [...new Set(names)];

export function reviewCauses(state: State): Cause[] {
  const { rules, facts, record, pull } = state;
  const causes: Cause[] = facts.judges.map((name) => ({ kind: "judge", name }));
  if (facts.moreJudges > 0) causes.push({ kind: "more-judges", count: facts.moreJudges });
  if (rules.config.check === "required") causes.push({ kind: "required" });
  if (!facts.complete) causes.push({ kind: "incomplete" });
  for (const run of unprovenRuns(state)) causes.push({ kind: "unproven", run });
  const rejections = rejectionsIn(record);
  if (rejections.length > 0) causes.push({ kind: "rejection", by: distinct(rejections.map(({ by }) => by)) });
  for (const rejection of record.rejectedElsewhere) causes.push({ kind: "rejected-elsewhere", ...rejection });
  if (record.lostAt !== null) causes.push({ kind: "lost-record", at: record.lostAt });
  const deletions = pull.deletions.filter(({ actor, author }) => actor !== author);
  if (deletions.length > 0) {
    const actors = distinct(deletions.map(({ actor }) => actor));
    const authors = distinct(deletions.map(({ author }) => author));
    causes.push({ kind: "deletion", actors, authors, at: Math.max(...deletions.map(({ at }) => at)) });
  }
  return causes;
}

function stampedFields(cause: Cause): unknown[] {
  if (cause.kind === "judge") return [cause.name];
  if (cause.kind === "unproven") return [cause.run.id];
  if (cause.kind === "more-judges") return [cause.count];
  if (cause.kind === "deletion") return [cause.at, cause.actors, cause.authors];
  if (cause.kind === "rejected-elsewhere") return [cause.pull, cause.at];
  return cause.kind === "lost-record" ? [cause.at] : [];
}

/** A new cause needs a new signature. A rejection is left out: it voids earlier signatures by itself. */
export const reviewStamp = (causes: Cause[], { rules }: State): string =>
  signatureStamp(
    causes.filter(({ kind }) => kind !== "rejection").map((cause) => [cause.kind, ...stampedFields(cause)]),
    rules.config,
  );
