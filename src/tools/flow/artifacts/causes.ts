// What a HARD_FAIL is put down to, which decides where the run restarts.

import type { RestartCause } from "../../../rules/config/flow-settings.ts";
import { bare } from "./values.ts";

/** "The plan is flawed" as well as "a flawed plan", but neither "the plan is not flawed" nor "not a flawed plan". */
const saidOf = (subject: string, fault: string): string =>
  `(?<!\\b(no|not an?) )\\b(${fault})[ _-](${subject})\\b|\\b(${subject})( itself)?( (is|are|was|were|remains))?[ _-](${fault})\\b`;

/** As a field names each cause, such as `Cause: flawed-plan` or `Restart from: plan`. */
const NAMES = {
  "unclear-intent": "^(unclear[ _-]intent|intent|task)\\b",
  "wrong-assumption": "^(wrong[ _-])?assumption\\b",
  "flawed-plan": "^(flawed[ _-])?plan\\b(?! (is|was) (sound|fine|right))",
  blocker: "^(blocker|implementation)\\b",
};

const WORDINGS = {
  "unclear-intent": `${saidOf("intent|requirements?|task|request|goal", "unclear|not clear|ambiguous|contradictory|shifting")}|restart from\\W+task`,
  "wrong-assumption": `${saidOf("assumptions?", "wrong|false|incorrect|invalid")}|\\bplan (\\w+ly )?assume[sd]|\\bmissing facts`,
  "flawed-plan": `${saidOf("plan(\\.md)?", "flaw(ed)?|wrong|incorrect|unsound|unworkable|infeasible|not implementable")}|restart from\\W+plan`,
};

const firstIn = (patterns: Partial<Record<RestartCause, string>>, text: string) =>
  Object.entries(patterns).find(([, words]) => new RegExp(words, "i").test(text))?.[0] as RestartCause | undefined;

/** The cause that a field names, or else that prose gives. Without one the plan is taken to be sound. */
export const causeIn = (prose: string, field = ""): RestartCause =>
  firstIn(NAMES, bare(field)) ?? firstIn(WORDINGS, prose.replace(/[*`]/g, "")) ?? "blocker";
