import type { Problem } from "../../../base/problem.ts";
import type { FlowSettings } from "../../../rules/config/flow-settings.ts";
import { lastOfEach } from "../artifacts/claims.ts";
import { isArtifact, PLAN_REVIEW, roundFile } from "../artifacts/layout.ts";
import { at, excerpt } from "../artifacts/outline.ts";
import type { RoundFiles, StepEvidence } from "../artifacts/read-artifacts.ts";
import { type CriticVerdict, readReview, readWork } from "../artifacts/round.ts";
import { blocked, type GateFailure, mustRestart, unfinished } from "./outcome.ts";

/** Where a step, or the plan's review, stands. It is accepted once `failure` is null. */
export interface StepStanding extends StepEvidence {
  failure: GateFailure | null;
  /** Who must act next, in which round. */
  turn: { role: "implementer" | "critic"; round: number } | null;
  verdict: CriticVerdict | null;
}

export const isAccepted = (verdict: string | null, settings: FlowSettings): boolean =>
  verdict === "PASS" || (verdict === "SOFT_FAIL" && settings["accept-soft-fail"]);

/** A round that is not whole yet says whose turn it is. */
function judgeRound(round: RoundFiles, { step, folder }: StepEvidence, settings: FlowSettings) {
  const waitFor = (role: "implementer" | "critic", problems: Problem[]) => ({ role, round: round.number, problems });
  const missing = (part: "service" | "critic", remedy: string) =>
    at({ file: roundFile(folder, round.number, part) }, `This is missing. ${remedy}`);
  const noWork = { changed: [], commands: [], problems: [] };
  const service = step.id === PLAN_REVIEW ? noWork : round.service && readWork(round.service);
  if (!service) return waitFor("implementer", [missing("service", "Record the round's changes and commands in it.")]);
  if (service.problems.length > 0) return waitFor("implementer", service.problems);
  if (!round.critic)
    return waitFor("critic", [missing("critic", "Have the critic review the round, and record it here.")]);
  const review = readReview(round.critic);
  if (review.verdict === null || review.problems.length > 0) return waitFor("critic", review.problems);

  const own = round.checks && readWork(round.checks);
  const failing = lastOfEach(own?.commands.length ? own.commands : service.commands)
    .filter(({ result }) => result === "failed")
    .map((claim) => at(claim, `${excerpt(claim.command)} failed. Make it pass in another round.`));
  const overlooked = "changed but was not reviewed, which is a HARD_FAIL. Review it, and add its entry.";
  const uncovered = [...new Set([...service.changed, ...(own?.changed ?? [])])]
    .filter((path) => !review.covered.has(path) && !isArtifact(path))
    .map((path) => at(review.coverageAt, `${excerpt(path)} ${overlooked}`));

  const verdict = uncovered.length > 0 ? "HARD_FAIL" : review.verdict;
  const why = review.blockers[0] ? `: ${excerpt(review.blockers[0])}` : "";
  const message = `The verdict is ${review.verdict}${why}. Resolve the critic's findings.`;
  const refusal = review.verdict === "PASS" ? [] : [at(review.verdictAt, message)];
  const accepted = isAccepted(verdict, settings) && failing.length === 0;
  // Progress is fewer of these.
  const open = failing.length + review.blockers.length + uncovered.length;
  return { verdict, accepted, open, problems: [...uncovered, ...refusal, ...failing], review };
}

/** Where a step stands by its rounds alone. `flow check` and `flow run` both go by this. */
export function judgeRounds(evidence: StepEvidence, settings: FlowSettings, warnings: Problem[]): StepStanding {
  const { step, rounds } = evidence;
  const unread = rounds.flatMap(({ service, checks, critic }) => [service, checks, critic]).find((one) => one?.problem);
  if (unread?.problem) return { ...evidence, failure: blocked([unread.problem]), turn: null, verdict: null };
  const last = rounds.at(-1) ?? { number: 1 };
  const judged = judgeRound(last, evidence, settings);
  if ("role" in judged) return { ...evidence, failure: unfinished(judged.problems), turn: judged, verdict: null };

  const { verdict, review, problems } = judged;
  const say = (message: string) => at(review.verdictAt, message);
  const end = (failure: GateFailure | null) => ({ ...evidence, failure, turn: null, verdict });
  if (judged.accepted) {
    if (verdict === "SOFT_FAIL") warnings.push(say(`${step.id} was accepted on a SOFT_FAIL.`));
    else if (review.blockers.length > 0) warnings.push(say(`${step.id} has a PASS, yet lists blockers.`));
    return end(null);
  }
  if (verdict === "HARD_FAIL" && settings["stop-on-hard-fail"]) return end(mustRestart(review.cause, problems));

  // Measured against the best round so far, so that a count that goes up and down ends too.
  const earlier = rounds.map((round) => judgeRound(round, evidence, settings));
  const counts = earlier.map((one) => ("open" in one ? one.open : Infinity));
  const stalled = counts.length - 1 - counts.indexOf(Math.min(...counts));
  if (stalled >= settings["max-no-progress"]) {
    const message = `${step.id} made no progress in ${stalled} rounds: no fewer failing checks or blockers. Plan it another way.`;
    return end(mustRestart("no-progress", [say(message), ...problems]));
  }
  if (settings["max-rounds"] !== "unbounded" && last.number >= settings["max-rounds"]) {
    const message = `${step.id} is not accepted after ${last.number} rounds. Raise flow.max-rounds, or restart with less to do.`;
    return end(blocked([say(message), ...problems]));
  }
  return { ...end(unfinished(problems)), turn: { role: "implementer", round: last.number + 1 } };
}

/** A verdict is on the plan that its critic was given, so a plan that has changed since needs another round. */
export function judgePlan(evidence: StepEvidence, plan: string, settings: FlowSettings, warnings: Problem[]) {
  const { verdict, failure, turn, rounds } = judgeRounds(evidence, settings, []);
  const last = rounds.at(-1);
  const revised = verdict && (!failure || turn) && last?.plan && last.plan.text !== plan;
  const next = revised ? [{ number: last.number + 1 }] : [];
  return judgeRounds({ ...evidence, rounds: [...rounds, ...next] }, settings, warnings);
}
