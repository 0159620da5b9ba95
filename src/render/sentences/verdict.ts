import { code, counted, listed, plain } from "../../base/text.ts";
import { lacksSigners, whyBarred } from "../../gate/commands/who-may.ts";
import { type Judged, restartFrom, type Verdict } from "../../gate/judge.ts";
import type { Limit } from "../../gate/limits.ts";
import { shortSha } from "../../gate/pull/pull.ts";
import type { Decision } from "../../gate/record/record.ts";
import type { Standing } from "../../gate/requirements/result.ts";
import { REVIEW } from "../../gate/requirements/review.ts";
import type { Row } from "../../gate/requirements/rows.ts";
import { neverRuns, type State } from "../../gate/state/state.ts";
import { CYCLE_FOLDERS } from "../../rules/cycles/cycle.ts";
import { checklistTitle } from "./checklists.ts";
import { describeOwnerGap, describeSigners } from "./owners.ts";
import { COPY_THE_FORK } from "./refusals.ts";
import { adviceFor, blockCode, describeResult, failureCode, JUST_WAIT, OPEN_CODES } from "./results.ts";
import { phaseProblems, titleOf } from "./rows.ts";

interface Words {
  /** As on the command line, with `PENDING` while the outcome is open. */
  code?: string;
  /** What blocks the merge. */
  headline: string;
  /** Who can act, and how. */
  action: string;
}

const titles = (rows: Row[]) => listed(rows.map(titleOf));

/** An approval that will count under the config's terms. `verb` goes before the command. */
function howToApprove({ rules, pull }: State, verb = ""): string {
  const { approval } = rules.config;
  const command = approval["require-sha"] ? `/approve ${shortSha(pull.head)}` : "/approve";
  return `${approval["require-ticks"] ? "tick the boxes and " : ""}${verb}\`${command}\``;
}

export const rejecter = ({ by, inCommentOf }: Pick<Decision, "by" | "inCommentOf">): string =>
  inCommentOf ? `${by} (who edited a comment of ${inCommentOf})` : by;

function rejected(rejection: Decision, state: State): Words {
  const { text, from = "plan" } = rejection;
  const by = rejection.inCommentOf ?? rejection.by;
  const lifters = whyBarred(by, state) ? "a maintainer" : `${by} or a maintainer`;
  const fix = `The author can restart from the ${from} and push a fix; or ${lifters} can ${howToApprove(state)}.`;
  return {
    code: blockCode("rejected", plain(text || "no reason given")),
    headline: `Rejected by ${rejecter(rejection)}${text ? `: ${plain(text)}` : ", with no reason yet"}`,
    action: text ? fix : `${by} can give the reason with \`/reject REASON\`. ${fix}`,
  };
}

const BARS = {
  author: "is the author",
  pushed: "wrote or pushed part of this change",
  "no-access": "has no write permission",
};

function needsPeople({ verdict, state }: Judged): Words {
  const { rules, pull } = state;
  const open = verdict.rows.filter(({ checklist }) => checklist?.state === "unsigned");
  const more = open.every(({ checklist }) => checklist?.approvals.length) ? "another" : "a";
  const subjects = open.map((row) => (row.id === REVIEW ? "the change itself" : titleOf(row)));
  const headline = `Waiting for ${more} reviewer to check ${listed(subjects)}`;

  const stuck = verdict.checklists.find((checklist) => lacksSigners(checklist, state));
  if (stuck) {
    const needs = `${plain(checklistTitle(stuck), 80)} needs ${counted(rules.config.approval.reviewers, "reviewer")}`;
    const barred = stuck.approvers.flatMap((name) => {
      const why = whyBarred(name, state);
      return why ? [`${name} ${BARS[why]}`] : [];
    });
    const gap = describeOwnerGap(stuck, state);
    const cause = `${gap?.cause ?? "too few of its approvers may sign"}${barred.length > 0 ? `: ${listed(barred)}` : ""}`;
    return {
      headline: `${needs}, and ${cause}`,
      action: `${gap?.remedy ?? `Name more on ${code(pull.target.branch)}`}, or an admin can \`/verify override REASON\`.`,
    };
  }
  const peopleFor = ({ checklist }: Row) => (checklist ? describeSigners(checklist, rules) : "");
  const groups = [...new Set(open.map(peopleFor))];
  const who = groups.slice(0, 3).map((people) => {
    const theirs = open.filter((row) => peopleFor(row) === people);
    return groups.length > 1 ? `${people} (for ${titles(theirs)})` : people;
  });
  const action = `${who.join(" and ")} can ${howToApprove(state, "comment ")}, or \`/reject REASON\`.`;
  return { headline, action: action.replace(/^a/, "A") };
}

/** Each way in which the promise was set aside. */
export function describeExceptions({ reason, rows, checklists }: Verdict): string[] {
  if (reason.kind === "overridden") return [`Overridden by ${reason.decision.by}: ${reason.decision.text}`];
  const approvals = checklists.flatMap(({ approvals }) => approvals);
  const exceptions = [
    ...rows.map((row) => row.waiver && `${titleOf(row)} waived by ${row.waiver.by}: ${row.waiver.text}`),
    ...approvals.map(({ own, by }) => own && `${by} approved their own change (\`allow-author\`)`),
    approvals.some(({ kind }) => kind === "auto-approve") && "approved by no person (`auto-approve-after`)",
    rows.some(({ cycle, checklist }) => cycle?.required && checklist?.state === "note") &&
      "manual cycles are notes only (`check: disabled`)",
  ];
  return [...new Set(exceptions.flatMap((text) => text || []))];
}

function passed({ verdict, state: { rules, facts } }: Judged): string {
  const exceptions = describeExceptions(verdict);
  const kept = verdict.rows.filter(({ result, checklist }) => result.kind === "carried" || checklist?.carriedFrom);
  const carried = kept.length > 0 ? ` (${kept.length} carried over)` : "";
  if (exceptions.length > 0)
    return `Passed${carried} with ${exceptions.length > 1 ? "exceptions" : "an exception"}: ${listed(exceptions)}`;
  const count = (state: Standing) => verdict.rows.filter((row) => row.state === state).length;
  if (count("skipped") < verdict.rows.length) {
    const states = (["passed", "approved", "skipped"] as const).filter(count);
    const advice = verdict.rows.filter(({ state }) => state === "advisory" || state === "note");
    const advisory = listed(advice.map((row) => `${titleOf(row)} ${describeResult(row.result)}`));
    const counts = states.map((state) => `${count(state)} ${state}`).join(", ") || "nothing is required";
    return `Verified: ${counts}${carried}${advisory && `; advisory: ${advisory}`}`;
  }
  if (facts.files === 0) return "Nothing to verify: no files changed";
  if (rules.cycles.length === 0) return `Nothing to verify: there are no cycles in \`${CYCLE_FOLDERS[0]}/\``;
  return `Nothing to verify: this change calls for none of the ${counted(rules.cycles.length, "cycle")}`;
}

/** What the rows that still run ask of anyone. */
export const adviceWhileRunning = ({ rows }: Verdict): string | undefined =>
  rows.flatMap(({ state, result }) => (state === "running" && adviceFor(result)) || [])[0];

function describeReason(judged: Judged): Words {
  const { verdict, state } = judged;
  const { reason } = verdict;
  const wait = adviceWhileRunning(verdict) ?? JUST_WAIT;
  switch (reason.kind) {
    case "overridden":
      return {
        headline: describeExceptions(verdict).join(),
        action: "An admin set every check aside for this change.",
      };
    case "rejected":
      return rejected(reason.decision, state);
    case "broken-rules":
      return {
        code: blockCode("config", plain(reason.problem)),
        headline: `The rules on ${code(state.pull.target.branch)} cannot be read: ${plain(reason.problem, 400)}`,
        action:
          "Anyone can repair them in a pull request, which can be approved as usual; or an admin can `/verify override REASON`.",
      };
    case "breaks-rules":
      return {
        code: blockCode("config", plain(reason.problem)),
        headline: `This change would break the rules: ${plain(reason.problem, 400)}`,
        action: "The author can push a fix. `verify-cycles lint` shows the same problem locally.",
      };
    case "held":
      if (neverRuns(state)) return { headline: "No code from a fork runs here", action: COPY_THE_FORK };
      return {
        headline: "This comes from a fork, so nothing has run yet",
        action: "Anyone with write permission can read the change, then comment `/verify allow`.",
      };
    case "phase-failed": {
      const problem = plain(phaseProblems(reason.row)[0] ?? "");
      return {
        code: blockCode(reason.row.id, problem),
        headline: `${titleOf(reason.row)} failed: ${problem}`,
        action: `The author can restart from the ${restartFrom(verdict)} and push. \`verify-cycles flow check\` lists the problems.`,
      };
    }
    case "failed": {
      const { row, others } = reason;
      return {
        code: failureCode(row.id, row.result),
        headline: `${titleOf(row)} ${describeResult(row.result)}${others.length > 0 ? `, and ${titles(others)} did not pass either` : ""}`,
        action: adviceFor(row.result) ?? "The author can push a fix, or comment `/verify` to run it again.",
      };
    }
    case "plan-failed":
      return {
        code: blockCode("plan", "did not finish"),
        headline: "The `plan` job did not finish, so nothing was started",
        action: "The author or anyone with write permission can re-run the workflow, or comment `/verify`.",
      };
    case "draft":
      return { headline: "This is a draft", action: "The author can mark it ready for review." };
    case "unselected":
      return { headline: "Waiting for the cycles to be selected", action: wait };
    case "running": {
      const { row, others } = reason;
      const alone = `${titleOf(row)} ${describeResult(row.result)}`;
      return { headline: others.length > 0 ? `Waiting for ${titles([row, ...others])}` : alone, action: wait };
    }
    case "needs-people":
      return needsPeople(judged);
    case "passed":
      return { headline: passed(judged), action: "Nothing is left to do." };
  }
}

export const describeLimit = ({ kind, count }: Limit): string =>
  kind === "iterations" ? counted(count, "rejected iteration") : `${counted(count, "change")} without progress`;

export function describeVerdict(judged: Judged): Required<Words> {
  const { state, limit } = judged.verdict;
  const { code = "", headline, action } = describeReason(judged);
  return {
    code: state === "failure" ? code : OPEN_CODES[state],
    headline: limit ? `BLOCKED after ${describeLimit(limit)}. ${headline}` : headline,
    action: limit ? `A person should now decide how to go on; agents should stop. ${action}` : action,
  };
}
