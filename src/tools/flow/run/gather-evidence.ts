import { editedBetween } from "../../../local/receipt/receipt-file.ts";
import type { Assignment } from "../advice/assignment.ts";
import { roundFile } from "../artifacts/layout.ts";
import type { Judgement } from "../gates/check-flow.ts";
import { unreviewed } from "../gates/implementation-gate.ts";
import { readContent, sameContent } from "../workspace/run-state.ts";
import { type Driver, remember } from "./driver.ts";
import { checkRound, runChecks } from "./required-checks.ts";

/** Runs the checks that a critic or a report must rest on, unless they are up to date. True if anything was done. */
export async function gatherEvidence(driver: Driver, judgement: Judgement, due: Assignment | null): Promise<boolean> {
  const { state } = driver;
  if (state.violation || (judgement.phase !== "verification" && due?.role !== "critic")) return false;

  if (due?.role === "critic") {
    const { standing, round } = due;
    const ran = state.step?.id === standing.step.id && standing.rounds.at(-1)?.checks;
    if (ran && sameContent(state.checked, await readContent(driver, state.base))) return false;
    await checkRound(driver, standing.step, roundFile(standing.folder, round, "checks"));
    return true;
  }
  const edited = editedBetween(state.checked, await readContent(driver, state.base));
  if (edited.length === 0 && state.results) return false;

  // A change since the last checks is the critic's or the reporter's doing, unless later steps were taken by hand.
  const byHand = judgement.steps.slice(judgement.steps.findIndex(({ step }) => step.id === state.step?.id) + 1);
  const problems = unreviewed(edited, byHand);
  if (problems.length > 0) {
    remember(driver, { violation: { phase: "verification", from: "implementation", problems } });
    return true;
  }
  driver.say("verification: required checks");
  const results = await runChecks(driver);
  remember(driver, { results, checked: await readContent(driver, state.base) });
  return true;
}
