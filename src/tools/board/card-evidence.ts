import type { PullRecord, Run } from "../../gate/record/record.ts";
import { commandResult } from "../../gate/requirements/command.ts";
import { describeBefore, placeOf } from "../../render/sentences/evidence.ts";
import type { CardEvidence } from "./board.ts";

/** What a cycle's job left, or the job of the pass that stands in for it. */
export function evidenceOf(id: string, run: Run | undefined, { passes, facts }: PullRecord): CardEvidence | undefined {
  const carried = run ? undefined : passes?.find((pass) => pass.id === id && pass.carriedTo === facts?.head);
  const evidence = carried?.files ? { files: carried.files } : commandResult(run).evidence;
  if (!evidence) return undefined;
  const { failures = [], failureCount = 0, notes = [], before, files } = evidence;
  return {
    failures: failures.map((failure) => ({ ...failure, place: placeOf(failure) })),
    failureCount,
    notes: [...(before ? [`It passed, ${describeBefore(before)}.`] : []), ...notes],
    files: files ? { ...files, carriedFrom: carried?.head ?? null } : null,
  };
}
