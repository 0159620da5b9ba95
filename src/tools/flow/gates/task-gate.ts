import type { Problem } from "../../../base/problem.ts";
import { findSection, missingSections, placeholders, textOf, valuesOf } from "../artifacts/fields.ts";
import { TASK } from "../artifacts/layout.ts";
import { at, blocksIn, excerpt, type OutlineNode, outline } from "../artifacts/outline.ts";
import type { Artifact } from "../artifacts/read-artifacts.ts";
import { isNone, isObservable, isStated } from "../artifacts/values.ts";
import { blocked, type GateFailure, unfinished } from "./outcome.ts";

const SECTIONS = ["Task", "Expected Outcome", "Constraints", "Context"];
const UNMARKED = /\bTB[DC]\b|\?\?\?|(^|: )\W{0,3}(TODO|FIXME)\b(?! \w)/;
const NON_GOAL_LABEL = /^\W*(non[- ]?goals?|out[- ]of[- ]scope)[^\w(]*/i;
const NON_GOAL =
  /\b((do|does|must|should|shall|will|may) not|(do|must|wo|should)n['’]t|never|avoid|not in scope|out[- ]of[- ]scope|non[- ]?goal|unchanged|untouched)\b|^\W*no\s+\w/i;

/** Under Constraints any wording will do. Elsewhere it must be called a non-goal, or begin "Do not". */
function hasNonGoal(document: OutlineNode, constraints: OutlineNode): boolean {
  const loose = new Set(blocksIn(constraints));
  return blocksIn(document).some((block) => {
    const text = block.text.replace(/\*/g, "");
    if (!NON_GOAL_LABEL.test(text)) return (loose.has(block) ? NON_GOAL : /^\W*do(n['’]| no)t\b/i).test(text);
    return [text.replace(NON_GOAL_LABEL, ""), ...block.children.map((child) => child.text)].some(isStated);
  });
}

export function taskGate(task: Artifact | undefined, warnings: Problem[]): GateFailure | null {
  if (!task)
    return blocked([at({ file: TASK }, 'TASK.md is missing. Write it, or run: verify-cycles flow start "REQUEST"')]);
  if (task.problem) return blocked([task.problem]);
  const document = outline(task);
  const unfilled = placeholders(document);
  if (unfilled.length > 0) return unfinished(unfilled);

  const problems = missingSections(document, SECTIONS);
  const remedy = "Settle it, or mark it (missing) or (to be confirmed).";
  const isUnmarked = ({ text, code }: OutlineNode) => !code && UNMARKED.test(text.replace(/`[^`]*`/g, ""));
  for (const block of blocksIn(document).filter(isUnmarked))
    problems.push(at(block, `${excerpt(block.text)} leaves something open. ${remedy}`));
  const [intent, outcome, constraints] = SECTIONS.map((name) => findSection(document, name));
  for (const section of [intent, outcome]) {
    if (section?.children.length && !valuesOf(section).some(({ text }) => isStated(text))) {
      const state = isNone(textOf(section)) ? "empty" : "unknown";
      problems.push(at(section, `${excerpt(section.text)} is ${state}. Ask whoever made the request, and say it.`));
    }
  }
  if (constraints?.children.length && !hasNonGoal(document, constraints)) {
    problems.push(at(constraints, 'Constraints has no non-goal. Add one, such as "Do not change the public API."'));
  }
  if (problems.length > 0) return blocked(problems);

  if (outcome && !isObservable(textOf(outcome))) {
    warnings.push(at(outcome, "The outcome may not be observable. Name a command, a file, a number or a behaviour."));
  }
  return null;
}
