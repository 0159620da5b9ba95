import { describeProblem } from "../../base/problem.ts";
import { suggest } from "../../base/suggest.ts";
import { code, listed } from "../../base/text.ts";
import type { Judged } from "../../gate/judge.ts";
import { isOwnCheck } from "../../gate/pull/check-names.ts";
import { checkResult, ciOf } from "../../gate/requirements/check.ts";
import { jobsBehind } from "../../rules/ci/job.ts";

export const PARTLY_READ =
  "Your token may not read check runs or jobs, so a cycle may look unfinished. A classic token, or that of `gh auth login`, can read them.";

const NO_RUN =
  "If no run is on its way, the branch may have a conflict, the run may wait for approval, or a filter may leave it out. If it cannot come, as when this change renames the job, a maintainer can `/verify waive` the cycle.";

function missingChecks({ verdict, state }: Judged): string[] {
  const isTheGates = (name: string) => isOwnCheck(name) || /^(plan|report|cycle .*)$/.test(name);
  const there = [...new Set(state.head.checks.map(({ name }) => name))].filter((name) => !isTheGates(name)).sort();
  const others =
    there.length > 0 ? `The checks there are ${listed(there.map(code), "and", 10)}.` : "It has no other checks yet.";
  return verdict.rows.flatMap(({ cycle, selection }) =>
    (cycle && selection?.selected ? cycle.checks : [])
      .filter((name) => checkResult(name, ciOf(state)).kind === "check-missing")
      .map((name) => {
        const nearest = suggest(name, there);
        const cause = isOwnCheck(name) ? "is this gate itself, and can never pass first" : "is not on this commit";
        const guess = nearest === undefined ? "" : ` Did you mean ${code(nearest)}?`;
        const files = [...new Set(jobsBehind(name, state.rules.jobs).map(({ file }) => code(file)))];
        const hint = files.length > 0 ? `It comes from ${listed(files)}. ${NO_RUN}` : `${others}${guess}`;
        return `${cycle?.file}: The check ${code(name)} ${cause}. ${hint}`;
      }),
  );
}

export const describeWarnings = ({ verdict, state, state: { rules, facts, record } }: Judged): string[] => [
  ...(state.head.partial ? [PARTLY_READ] : missingChecks({ verdict, state })),
  ...rules.warnings.map(describeProblem),
  ...facts.warnings.map((warning) => `In this change, ${warning}`),
  ...record.selectionWarnings,
];
