// What a HARD_FAIL is put down to, which decides where the run restarts.

import type { RestartCause } from "../../../rules/config/flow-settings.ts";
import { bare } from "./values.ts";

const NAMES: [RestartCause, RegExp][] = [
  ["unclear-intent", /^(unclear[ _-]intent|intent|task)\b/i],
  ["wrong-assumption", /^(wrong[ _-])?assumption\b/i],
  ["flawed-plan", /^(flawed[ _-])?plan\b(?! (is|was) (sound|fine|right))/i],
  ["blocker", /^(blocker|implementation)\b/i],
];

/** The cause that a field such as `Cause: flawed-plan` or `Restart from: plan` names. */
export const namedCause = (value: string): RestartCause | undefined =>
  NAMES.find(([, name]) => name.test(bare(value)))?.[0];

/** "The plan is flawed" as well as "a flawed plan", but neither "the plan is not flawed" nor "not a flawed plan". */
const saidOf = (subject: string, fault: string): string =>
  `(?<!\\b(no|not an?) )\\b(${fault})[ _-](${subject})\\b|\\b(${subject})( itself)?( (is|are|was|were|remains))?[ _-](${fault})\\b`;

const WORDINGS: [RestartCause, string][] = [
  [
    "unclear-intent",
    `${saidOf("intent|requirements?|task|request|goal", "unclear|not clear|ambiguous|contradictory|shifting")}|restart from\\W+task`,
  ],
  [
    "wrong-assumption",
    `${saidOf("assumptions?", "wrong|false|incorrect|invalid")}|\\bplan (\\w+ly )?assume[sd]|\\bmissing facts`,
  ],
  [
    "flawed-plan",
    `${saidOf("plan(\\.md)?", "flaw(ed)?|wrong|incorrect|unsound|unworkable|infeasible|not implementable")}|restart from\\W+plan`,
  ],
];

/** The cause that prose gives. Without one the plan is taken to be sound. */
export const causeIn = (text: string): RestartCause =>
  WORDINGS.find(([, words]) => new RegExp(words, "i").test(text.replace(/[*`]/g, "")))?.[0] ?? "blocker";
