import type { Problem } from "../../../base/problem.ts";
import type { FlowSettings } from "../../../rules/config/flow-settings.ts";
import { causeIn } from "../artifacts/causes.ts";
import { findField, firstValue, placeholders, textOf } from "../artifacts/fields.ts";
import { isArtifact, STEP } from "../artifacts/layout.ts";
import { at, excerpt, outline } from "../artifacts/outline.ts";
import { stepIdsIn } from "../artifacts/plan-steps.ts";
import type { Artifact, StepEvidence } from "../artifacts/read-artifacts.ts";
import { readReview, VERDICTS } from "../artifacts/round.ts";
import { bare, oneOf } from "../artifacts/values.ts";
import { isAccepted, judgeRounds, type StepStanding } from "./judge-rounds.ts";
import { blocked, type GateFailure, mustRestart, unfinished } from "./outcome.ts";

const STATUSES = ["NOT_STARTED", "IN_PROGRESS", "DONE", "BLOCKED"] as const;

/** A STEP.md. */
type Tracker = ReturnType<typeof readTracker>;

/** A step's id or, once the steps are over, a word such as REPORT or (none). */
const readId = (value: string): string | null =>
  stepIdsIn(value).length > 0 || /^\W*(report|verification|final|all|done|none|n\/a)\b/i.test(value) ? value : null;

function readTracker(artifact: Artifact) {
  const document = outline(artifact);
  const problems = placeholders(document);
  const placeOf = (name: string) => findField(document, name) ?? document;

  function field<Parsed>(name: string, parse: (text: string) => Parsed | null, expected: string): Parsed | null {
    const parsed = parse(firstValue(findField(document, name)));
    if (parsed === null && !problems.some(({ line }) => line === placeOf(name).line && line > 1)) {
      problems.push(at(placeOf(name), `"${name}" is missing or unclear. Write ${expected}.`));
    }
    return parsed;
  }
  const choice = <Choice extends string>(name: string, choices: readonly Choice[]) =>
    field(name, (value) => oneOf(value.replace(/^\((.*)\)$/, "$1"), choices), `one of ${choices.join(", ")}`);
  const count = (name: string) => Number(field(name, (value) => /^\d+/.exec(bare(value))?.[0] ?? null, "a number"));

  const active = field("Active Step ID", readId, "the step's id, such as P01");
  return {
    /** null for one that is about no step, such as `Active Step ID: REPORT`. */
    id: stepIdsIn(active ?? "")[0] ?? null,
    status: choice("Status", STATUSES),
    verdict: choice("Latest Verdict", [...VERDICTS, "N/A"] as const),
    minimum: count("Minimum refinement cycles"),
    completed: count("Cycles completed"),
    notes: textOf(findField(document, "Blockers / Notes", "Blockers", "Notes")),
    problems: artifact.problem ? [artifact.problem] : problems,
    placeOf,
  };
}

/** A STEP.md can hold a step back. It can never stand in for the rounds. */
function withTracker(standing: StepStanding, tracker: Tracker, settings: FlowSettings): StepStanding {
  const { failure, step, rounds } = standing;
  const { status, verdict, minimum, completed, notes } = tracker;
  const say = (message: string, field = "Status") => [at(tracker.placeOf(field), message)];
  const fail = (found: GateFailure) => ({ ...standing, failure: found });
  const fromRounds = failure?.problems ?? [];

  // The notes may give the cause that the critic did not.
  if (failure?.outcome === "RESTART_REQUIRED" && failure.cause === "blocker" && verdict === "HARD_FAIL")
    return fail({ ...failure, cause: causeIn(notes) });
  if (failure && failure.outcome !== "IN_PROGRESS") return standing;
  if (tracker.problems.length > 0) return fail(unfinished([...tracker.problems, ...fromRounds]));
  if (tracker.id !== step.id)
    return fail(mustRestart("blocker", say(`This is not about ${step.id}. Correct its Active Step ID.`)));
  if (verdict === "HARD_FAIL" && settings["stop-on-hard-fail"])
    return fail(mustRestart(causeIn(notes), say(`${step.id} ended in HARD_FAIL: ${excerpt(notes)}. Resolve that.`)));
  if (status === "BLOCKED")
    return fail(blocked(say(`${step.id} is BLOCKED: ${excerpt(notes)}. Clear that, and set it IN_PROGRESS.`)));
  if (status === "DONE") {
    const refused = `The step is DONE with the verdict ${verdict}. It needs a round that ends in PASS.`;
    const early = `The step is DONE after ${completed} of at least ${minimum} rounds. Complete the rest.`;
    const problems = [
      ...(isAccepted(verdict, settings) ? [] : say(refused, "Latest Verdict")),
      ...(completed < minimum ? say(early, "Cycles completed") : []),
      ...fromRounds,
    ];
    return problems.length > 0 ? fail(mustRestart("blocker", problems)) : standing;
  }
  if (failure) return standing;
  const round = (rounds.at(-1)?.number ?? 0) + 1;
  if (round > minimum)
    return fail(unfinished(say(`${step.id} is ${status}, though its last round was accepted. Set it DONE.`)));
  const short = unfinished(say(`${step.id} asks for at least ${minimum} rounds. Go round again.`));
  return { ...fail(short), turn: { role: "implementer", round } };
}

/** Of an earlier step, only the critic's files may have been kept. Its last verdict then speaks for it. */
function byVerdictAlone(evidence: StepEvidence, warnings: Problem[]): StepStanding | null {
  const { step, rounds, tracker } = evidence;
  const critic = rounds.at(-1)?.critic;
  if (!critic || tracker || rounds.some(({ service, checks }) => service ?? checks)) return null;
  const { verdict, problems, verdictAt } = readReview(critic);
  if (verdict !== "PASS" || problems.length > 0) return null;
  warnings.push(at(verdictAt, `${step.id} is known only by this verdict. Its changes and commands are not on record.`));
  return { ...evidence, failure: null, turn: null, verdict };
}

/** What is wrong with the root STEP.md, once every step is accepted. */
function rootFailure(active: Tracker | undefined, last: StepEvidence, all: StepEvidence[]): GateFailure | null {
  const say = (message: string) => [at(active?.placeOf("Status") ?? { file: STEP }, message)];
  if (active?.problems.length) return unfinished(active.problems);
  if (active?.id === null)
    return active.status === "BLOCKED" ? blocked(say(`This is BLOCKED: ${excerpt(active.notes)}. Clear that.`)) : null;
  if (active && !all.some(({ step }) => step.id === active.id))
    return unfinished(say(`${active.id} is not a step of the plan. Correct the Active Step ID.`));
  if (last.tracker || active?.id === last.step.id) return null;
  return unfinished(say(`${last.step.id} has no STEP.md. Write it; "verify-cycles flow next" shows how.`));
}

/** The steps in order, up to and including the first that is not accepted. */
export function judgeSteps(
  evidence: StepEvidence[],
  root: Artifact | undefined,
  { settings, ignoreTrackers = false }: { settings: FlowSettings; ignoreTrackers?: boolean },
  warnings: Problem[],
): StepStanding[] {
  const active = root && readTracker(root);
  function judge(one: StepEvidence): StepStanding {
    const byRounds = () => judgeRounds(one, settings, warnings);
    if (ignoreTrackers) return byRounds();
    const [isActive, isLast] = [active?.id === one.step.id, one === evidence.at(-1)];
    const earlier = isActive || isLast ? null : byVerdictAlone(one, warnings);
    const tracker = isActive ? active : one.tracker && readTracker(one.tracker);
    const standing = earlier ?? (tracker ? withTracker(byRounds(), tracker, settings) : byRounds());
    return isLast ? { ...standing, failure: standing.failure ?? rootFailure(active, one, evidence) } : standing;
  }

  const standings: StepStanding[] = [];
  for (const one of evidence) if (!standings.at(-1)?.failure) standings.push(judge(one));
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
