import type { Problem } from "../../problem.ts";
import { excerpt } from "../artifacts/fields.ts";
import type { Artifact } from "../artifacts/read-artifacts.ts";
import { causeIn, readReview } from "../artifacts/round.ts";
import type { StepEvidence } from "../artifacts/step-evidence.ts";
import { readTracker, type Tracker } from "../artifacts/tracker.ts";
import { isArtifact, STEP } from "../layout.ts";
import { blocked, type Failure, mustRestart, unfinished } from "../outcome.ts";
import type { FlowSettings } from "../settings.ts";
import { judgeRounds, type Standing } from "./judge-rounds.ts";

export type StepStanding = StepEvidence & Standing;

function doneProblems(tracker: Tracker, settings: FlowSettings): Problem[] {
  const { file, verdict, minimum, completed } = tracker;
  const problems: Problem[] = [];
  if (verdict !== "PASS" && !(verdict === "SOFT_FAIL" && settings["accept-soft-fail"])) {
    const message = `The step is DONE with the verdict ${verdict}. It needs a round that ends in PASS.`;
    problems.push({ file, line: tracker.verdictLine, message });
  }
  if (completed < minimum) {
    const message = `The step is DONE after ${completed} of at least ${minimum} cycles. Complete the rest.`;
    problems.push({ file, line: tracker.completedLine, message });
  }
  return problems;
}

/** A STEP.md can hold a step back. It can never stand in for the rounds. */
function withTracker(standing: StepStanding, tracker: Tracker, settings: FlowSettings): StepStanding {
  const { failure, step, rounds } = standing;
  if (failure && failure.outcome !== "IN_PROGRESS") return standing;
  const at = (message: string) => [{ file: tracker.file, line: tracker.line, message }];
  const fail = (found: Failure) => ({ ...standing, failure: found });
  const fromRounds = failure?.problems ?? [];

  if (tracker.problems.length > 0) return fail(unfinished([...tracker.problems, ...fromRounds]));
  if (tracker.id !== step.id)
    return fail(mustRestart("blocker", at(`This is not about ${step.id}. Correct its Active Step ID.`)));
  if (tracker.verdict === "HARD_FAIL" && settings["stop-on-hard-fail"]) {
    return fail(
      mustRestart(
        causeIn(tracker.notes),
        at(`${step.id} ended in HARD_FAIL: ${excerpt(tracker.notes)}. Resolve that.`),
      ),
    );
  }
  if (tracker.status === "BLOCKED") {
    return fail(blocked(at(`${step.id} is BLOCKED: ${excerpt(tracker.notes)}. Clear that, and set it IN_PROGRESS.`)));
  }
  if (tracker.status === "DONE") {
    const problems = [...doneProblems(tracker, settings), ...fromRounds];
    return problems.length > 0 ? fail(mustRestart("blocker", problems)) : standing;
  }
  if (failure) return standing;
  const round = (rounds.at(-1)?.number ?? 0) + 1;
  if (round > tracker.minimum) {
    return fail(unfinished(at(`${step.id} is ${tracker.status}, though its last round was accepted. Set it DONE.`)));
  }
  const short = unfinished(at(`${step.id} asks for at least ${tracker.minimum} cycles. Go round again.`));
  return { ...fail(short), turn: { role: "implementer", round } };
}

/** The steps in order, up to and including the first that is not accepted. */
export function judgeSteps(
  evidence: StepEvidence[],
  root: Artifact | undefined,
  { settings, ignoreTrackers = false }: { settings: FlowSettings; ignoreTrackers?: boolean },
  warnings: string[],
): StepStanding[] {
  const active = root && readTracker(root);
  const standings: StepStanding[] = [];
  for (const one of evidence) {
    let standing: StepStanding = { ...one, ...judgeRounds(one, settings, warnings) };
    const isLast = one === evidence.at(-1);
    const own = one.tracker && one.tracker.text !== root?.text ? readTracker(one.tracker) : one.tracker && active;
    // A root STEP.md that cannot be read must not go unnoticed, whichever step it was meant for.
    const rootApplies = active?.id === one.step.id || (isLast && active?.problems.length);
    const tracker = rootApplies ? active : own;
    if (!ignoreTrackers && tracker) standing = withTracker(standing, tracker, settings);
    else if (!ignoreTrackers && isLast && !standing.failure && active?.id !== null) {
      const message = `${one.step.id} has no STEP.md. Write it; "verify-cycles flow next" shows how.`;
      standing = { ...standing, failure: unfinished([{ file: STEP, line: 1, message }]) };
    }
    standings.push(standing);
    if (standing.failure) break;
  }
  return standings;
}

/** Those of the changed paths that no critic of these steps has an entry for. */
export function unreviewed(changed: string[], evidence: StepEvidence[]): Problem[] {
  const waiting = new Set(changed.filter((path) => !isArtifact(path)));
  for (const { critic } of evidence.flatMap(({ rounds }) => rounds)) {
    if (critic && waiting.size > 0) for (const path of readReview(critic).covered) waiting.delete(path);
  }
  const message = "This changed, but no critic reviewed the change. Review it in a round, or undo it.";
  return [...waiting].map((file) => ({ file, line: 1, message }));
}
