import type { Problem } from "../../../base/problem.ts";
import type { FlowSettings } from "../../../rules/config/flow-settings.ts";
import { isClear, lastOfEach, type ReportClaim, readClaims, unreadableResult } from "../artifacts/claims.ts";
import { findField, findSection, firstValue, joinValues, missingSections, placeholders } from "../artifacts/fields.ts";
import { PLAN, REPORT, STEP, TASK } from "../artifacts/layout.ts";
import { at, blocksIn, excerpt, type OutlineNode, outline } from "../artifacts/outline.ts";
import type { PlanStep } from "../artifacts/plan-steps.ts";
import type { Artifact } from "../artifacts/read-artifacts.ts";
import { commandKey, oneOf } from "../artifacts/values.ts";
import { type GateFailure, mustRestart, notWritten, unfinished } from "./outcome.ts";

/** Whether each command passed when we ran it on this content, by commandKey. */
export type OwnResults = Map<string, boolean>;

/** What we run for these steps, beside the cycles. */
export const commandsFor = (settings: FlowSettings, steps: { step: PlanStep }[]): string[] => [
  ...new Set([...settings["quality-gates"], ...steps.flatMap(({ step }) => step.commands)]),
];

const MITIGATION = /\b(mitigat\w+|workaround|next step|follow-up)\b\W*(?!none|missing|n\/a)\w/i;

/** The mitigation is on the same line, below it, or in the next bullet. */
function unmitigated(parent: OutlineNode): Problem[] {
  return parent.children.flatMap((block, index) => {
    const near = [block, ...block.children, ...parent.children.slice(index + 1, index + 2)];
    const missing = !block.code && /\(missing(\)|[:,;] | [-–—] )/i.test(block.text);
    const open = missing && !near.some(({ text }) => MITIGATION.test(text));
    const message = 'This is (missing) with no mitigation. Supply it, or add "Mitigation: …" below it.';
    return [...(open ? [at(block, message)] : []), ...unmitigated(block)];
  });
}

function writingProblems(document: OutlineNode, claims: ReportClaim[], required: string[]): Problem[] {
  const section = findSection(document, "Verification");
  const unclear = claims.filter(({ command, result }) => (required.includes(command) ? !isClear(result) : !result));
  const leftOut = required.filter((command) => !claims.some((claim) => claim.command === command));
  const form = 'Add "Command: `…`" and "Result: …"';
  const gaps = leftOut.map((command) => `${excerpt(command)} is a required check, but is not reported. ${form}.`);
  const messages = claims.length > 0 ? gaps : [`Verification names no command. ${form} for each.`];
  return [
    ...missingSections(document, ["Summary", "Deliverables", "Work Completed", "Verification"]),
    ...unclear.map(unreadableResult),
    ...unmitigated(document),
    ...(section ? messages.map((message) => at(section, message)) : []),
  ];
}

function weighClaim(claim: ReportClaim, own: OwnResults, warnings: Problem[]): Problem[] {
  const { command, result, excepted } = claim;
  const say = (message: string) => at(claim, `${excerpt(command)} ${message}`);
  if (result === "passed" && own.get(command) === false)
    return [say("is reported as passed, but it failed when verify-cycles ran it. Make it pass.")];
  if (result === "finding") warnings.push(say("has a result that says neither PASS nor FAIL."));
  if (result !== "failed" && result !== "not-run") return [];
  const what = result === "failed" ? "did not pass" : "was not run";
  if (!excepted) return [say(`${what}. Make it pass, or give the reason as "Exception: …" below its result.`)];
  warnings.push(say(`${what}, and the report makes an exception for it.`));
  return [];
}

function omissions(document: OutlineNode): Problem[] {
  const text = joinValues(blocksIn(document));
  const unnamed = [TASK, PLAN, STEP].filter((name) => !text.includes(name));
  const limitations = /\b(limitations?|known issues|risks)\b/i.test(text);
  return [
    ...(limitations ? [] : [at(document, 'No limitations are stated. Add "## Known Issues", even if it says (none).')]),
    ...(unnamed.length > 0 ? [at(document, `There is no pointer to ${unnamed.join(", ")}. Add "## References".`)] : []),
  ];
}

type Known = { own: OwnResults; gates: string[]; unrun: string[] };

export function verificationGate(report: Artifact | undefined, { own, gates, unrun }: Known, warnings: Problem[]) {
  const unread = (failure: GateFailure) => ({ failure, repairable: true, claims: [] });
  if (!report) return unread(notWritten(REPORT));
  if (report.problem) return unread(mustRestart("failed-verification", [report.problem]));
  const document = outline(report);
  const unfilled = placeholders(document);
  if (unfilled.length > 0) return unread(unfinished(unfilled));

  const claims = readClaims(document);
  const failed = [...own].filter(([, passed]) => !passed).map(([command]) => command);
  const writing = writingProblems(document, claims, [...new Set([...gates.map(commandKey), ...failed])]);
  const work = lastOfEach(claims).flatMap((claim) => weighClaim(claim, own, warnings));
  const summary = findSection(document, "Summary");
  const field = findField(summary, "Status");
  const status = oneOf(firstValue(field), ["Done", "Partial", "Blocked"]);
  if (summary && status === null)
    writing.push(at(field ?? summary, 'There is no status. Write "Status:" and one of Done, Partial and Blocked.'));
  else if (field && status !== "Done")
    work.push(at(field, `The status is ${status}. Finish the work, and report it as Done.`));

  const passed = [...new Set(claims.filter(({ result }) => result === "passed").map(({ command }) => command))];
  for (const command of new Set([...unrun, ...passed.filter((claimed) => !own.has(claimed))])) {
    const place = claims.findLast((claim) => claim.command === command) ?? document;
    const remedy = unrun.includes(command) ? ' Run "verify-cycles flow check --run".' : "";
    warnings.push(at(place, `${excerpt(command)} is unverified: it has not run on this content.${remedy}`));
  }
  warnings.push(...omissions(document));
  const problems = [...work, ...writing];
  const failure = problems.length > 0 ? mustRestart("failed-verification", problems) : null;
  // It is repairable if only the writing is at fault, and not the work that it reports.
  return { failure, repairable: work.length === 0, claims: passed };
}
