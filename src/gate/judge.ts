import { type Checklist, checklistsOf } from "./checklists.ts";
import { inForce, iterationOf, standingRejections } from "./commands/in-force.ts";
import { whyBlocked } from "./limits.ts";
import { barred, failed, needsPeople, type Outcome, overridden, passed, rejected, unfinished } from "./outcomes.ts";
import type { Phase } from "./record/record.ts";
import { type Row, rowsOf } from "./rows.ts";
import type { State } from "./state.ts";

export interface Verdict extends Outcome {
  rows: Row[];
  checklists: Checklist[];
  rejection: { by: string; reason: string; from: Phase; iteration: number; at: number } | null;
  iteration: number;
  /** The limit that was reached. */
  blocked: string | null;
  /** Each way in which the promise was set aside. */
  exceptions: string[];
  warnings: string[];
}

function exceptionsOf(rows: Row[], checklists: Checklist[]): string[] {
  const approvals = checklists.flatMap((checklist) => checklist.approvals);
  const exceptions = [
    ...rows.flatMap(({ title, waiver }) => (waiver ? [`${title} waived by ${waiver.by}: ${waiver.text}`] : [])),
    ...approvals.flatMap(({ own, by }) => (own ? [`${by} approved their own change (\`allow-author\`)`] : [])),
    ...approvals.flatMap(({ kind }) =>
      kind === "auto-approve" ? ["approved by no person (`auto-approve-after`)"] : [],
    ),
    ...checklists.flatMap(({ state }) =>
      state === "note" ? ["manual cycles are notes only (`check: disabled`)"] : [],
    ),
  ];
  return [...new Set(exceptions)];
}

/** The one decision. The first thing that blocks gives the verdict; green is what is left when nothing does. */
export function judge(state: State, planFailed = false): Verdict {
  const checklists = checklistsOf(state);
  const rows = rowsOf(checklists, state);
  const exceptions = exceptionsOf(rows, checklists);
  const override = inForce(state, "override").at(-1);
  const standing = override ? [] : standingRejections(state);
  const rejection = standing.findLast(({ text }) => text) ?? standing.at(-1);

  const outcome =
    (override && overridden(override)) ??
    (rejection && rejected(rejection, state)) ??
    barred(state) ??
    failed(rows) ??
    unfinished(rows, planFailed, state) ??
    needsPeople(checklists, state) ??
    passed(rows, exceptions, state);

  const blocked = outcome.state === "failure" ? whyBlocked(state) : null;
  return {
    ...outcome,
    ...(blocked && {
      headline: `BLOCKED after ${blocked}. ${outcome.headline}`,
      action: `A person should now decide how to go on; agents should stop. ${outcome.action}`,
    }),
    rows,
    checklists,
    rejection: rejection
      ? {
          by: rejection.by,
          reason: rejection.text ?? "",
          from: rejection.from ?? "plan",
          iteration: rejection.iteration ?? 1,
          at: rejection.at,
        }
      : null,
    iteration: iterationOf(state),
    blocked,
    exceptions: override ? [outcome.headline] : exceptions,
    warnings: [...state.rules.warnings, ...state.facts.warnings, ...state.record.selectionWarnings],
  };
}
