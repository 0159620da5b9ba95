// Each way that a pull request can stand, with the words that say what blocks it and who can act.

import { code, counted, listed, plain } from "../base/text.ts";
import { CYCLE_FOLDERS } from "../rules/cycles/cycle.ts";
import { type Checklist, describeApprovers } from "./checklists.ts";
import { type Column, sameLogin, shortSha } from "./pull.ts";
import type { Decision, Phase } from "./record/record.ts";
import { REVIEW } from "./review.ts";
import type { Row } from "./rows.ts";
import { unstartedCycles } from "./runs.ts";
import { undecidedCycles } from "./selections.ts";
import { brokenRules, isHeld, type State } from "./state.ts";

export interface Outcome {
  column: Column;
  /** `waiting` is for a person; `pending` is for a machine or the author. */
  state: "success" | "failure" | "pending" | "waiting";
  /** As on the command line, with `PENDING` while the outcome is open. */
  code: string;
  /** What blocks the merge. */
  headline: string;
  /** Who can act, and how. */
  action: string;
  restartFrom?: Phase;
}

const titles = (items: { title: string }[]) => listed(items.map(({ title }) => plain(title, 80)));
const failure = { column: "doing", state: "failure" } as const;
const pending = { column: "doing", state: "pending", code: "PENDING" } as const;
const waiting = { column: "check", state: "waiting", code: "NEEDS_CHECK" } as const;
const green = { column: "done", state: "success", code: "APPROVED" } as const;

/** An approval that will count under the config's terms. `verb` goes before the command. */
function howToApprove({ rules, pull }: State, verb = ""): string {
  const { approval } = rules.config;
  const command = approval["require-sha"] ? `/approve ${shortSha(pull.head)}` : "/approve";
  return `${approval["require-ticks"] ? "tick the boxes and " : ""}${verb}\`${command}\``;
}

const isBarredAuthor = (login: string, { rules, pull, facts }: State) =>
  sameLogin(login, pull.author.login) && (facts.outsider || !rules.config.approval["allow-author"]);

export function rejected({ by, text, from = "plan" }: Decision, state: State): Outcome {
  const lifters = isBarredAuthor(by, state) ? "a maintainer" : `${by} or a maintainer`;
  const fix = `The author can restart from the ${from} and push a fix; or ${lifters} can ${howToApprove(state)}.`;
  return {
    column: "todo",
    state: "failure",
    code: `BLOCK:rejected:${plain(text || "no reason given")}`,
    headline: text ? `Rejected by ${by}: ${plain(text)}` : `Rejected by ${by}, with no reason yet`,
    action: text ? fix : `${by} can give the reason with \`/reject REASON\`. ${fix}`,
    restartFrom: from,
  };
}

/** What stops the pull request before any cycle is looked at. */
export function barred(state: State): Outcome | null {
  const [onTarget] = brokenRules(state);
  const [inChange] = state.facts.errors;
  if (onTarget !== undefined) {
    return {
      ...failure,
      code: `BLOCK:config:${plain(onTarget)}`,
      headline: `The rules on ${code(state.pull.target.branch)} cannot be read: ${plain(onTarget, 400)}`,
      action:
        "Anyone can repair them in a pull request, which can be approved as usual; or an admin can `/verify override REASON`.",
    };
  }
  if (inChange !== undefined) {
    return {
      ...failure,
      code: `BLOCK:config:${plain(inChange)}`,
      headline: `This change would break the rules: ${plain(inChange, 400)}`,
      action: "The author can push a fix. `verify-cycles lint` shows the same problem locally.",
    };
  }
  if (!isHeld(state)) return null;
  return {
    ...waiting,
    headline: "This comes from a fork, so nothing has run yet",
    action: "Anyone with write permission can read the change, then comment `/verify allow`.",
  };
}

export function failed(rows: Row[]): Outcome | null {
  const gate = rows.find((row) => row.restartFrom !== undefined);
  if (gate) {
    return {
      column: "todo",
      state: "failure",
      code: `BLOCK:${gate.id}:${plain(gate.detail ?? "")}`,
      headline: `${gate.title} failed: ${plain(gate.detail ?? "")}`,
      action: `The author can restart from the ${gate.restartFrom} and push. \`verify-cycles flow check\` lists the problems.`,
      restartFrom: gate.restartFrom,
    };
  }
  const [first, ...others] = rows.filter((row) => row.state === "failed");
  if (!first) return null;
  return {
    ...failure,
    code: first.detail?.startsWith("script-not-found:") ? `BLOCK:${first.detail}` : `BLOCK:${first.id}:${first.detail}`,
    headline: `${first.title} ${first.status}${others.length > 0 ? `, and ${titles(others)} did not pass either` : ""}`,
    action: first.action ?? "The author can push a fix, or comment `/verify` to run it again.",
  };
}

export function unfinished(rows: Row[], planFailed: boolean, state: State): Outcome | null {
  const running = rows.filter((row) => row.state === "running");
  const unplanned = undecidedCycles(state).length > 0;
  if (planFailed && (unplanned || unstartedCycles(state).length > 0)) {
    const action = "The author or anyone with write permission can re-run the workflow, or comment `/verify`.";
    return {
      ...failure,
      code: "BLOCK:plan:did not finish",
      headline: "The `plan` job did not finish, so nothing was started",
      action,
    };
  }
  if (state.pull.draft) {
    return { ...pending, headline: "This is a draft", action: "The author can mark it ready for review." };
  }
  const [first] = running;
  if (!first) return null;
  const action =
    running.find((row) => row.action)?.action ?? "Nobody needs to act yet. If this does not change, comment `/verify`.";
  if (unplanned) return { ...pending, headline: "Waiting for the cycles to be selected", action };
  return {
    ...pending,
    headline: running.length > 1 ? `Waiting for ${titles(running)}` : `${first.title} ${first.status}`,
    action,
  };
}

/** A list of approvers can be too short for `reviewers`, or hold only the author. A team's size is not known. */
function whyNobodyCan(open: Checklist[], state: State): string | null {
  const { reviewers } = state.rules.config.approval;
  const stuck = open.filter(({ approvers }) => {
    const able = new Set(approvers.filter((name) => !isBarredAuthor(name, state)).map((name) => name.toLowerCase()));
    return approvers.length > 0 && !approvers.some((name) => name.includes("/")) && able.size < reviewers;
  });
  if (stuck.length === 0) return null;
  return `${titles(stuck)} needs ${counted(reviewers, "reviewer")}, and too few of its approvers may sign. Name more on ${code(state.pull.target.branch)}, or an admin can \`/verify override REASON\`.`;
}

export function needsPeople(checklists: Checklist[], state: State): Outcome | null {
  const open = checklists.filter((checklist) => checklist.state === "waiting");
  if (open.length === 0) return null;
  const peopleFor = ({ approvers }: Checklist) => describeApprovers(approvers, state);
  const groups = [...new Set(open.map(peopleFor))];
  const who = groups.slice(0, 3).map((people) => {
    const theirs = open.filter((checklist) => peopleFor(checklist) === people);
    return groups.length > 1 ? `${people} (for ${titles(theirs)})` : people;
  });
  const more = open.every(({ approvals }) => approvals.length > 0) ? "another" : "a";
  const sentence = `${who.join(" and ")} can ${howToApprove(state, "comment ")}, or \`/reject REASON\`.`;
  return {
    ...waiting,
    headline: `Waiting for ${more} reviewer to check ${listed(open.map(({ id, title }) => (id === REVIEW ? "the change itself" : plain(title, 80))))}`,
    action: whyNobodyCan(open, state) ?? sentence.replace(/^a/, "A"),
  };
}

export function passed(rows: Row[], exceptions: string[], { rules, facts }: State): Outcome {
  const count = (state: Row["state"]) => rows.filter((row) => row.state === state).length;
  const tally = (["passed", "approved", "skipped"] as const).flatMap((state) =>
    count(state) > 0 ? [`${count(state)} ${state}`] : [],
  );
  let headline = `Verified: ${tally.join(", ")}`;
  if (exceptions.length > 0)
    headline = `Passed with ${exceptions.length > 1 ? "exceptions" : "an exception"}: ${listed(exceptions)}`;
  else if (count("skipped") === rows.length) {
    if (facts.files === 0) headline = "Nothing to verify: no files changed";
    else if (rules.cycles.length === 0) headline = `Nothing to verify: there are no cycles in \`${CYCLE_FOLDERS[0]}/\``;
    else headline = `Nothing to verify: this change calls for none of the ${counted(rules.cycles.length, "cycle")}`;
  }
  return { ...green, headline, action: "Nothing is left to do." };
}

export const overridden = ({ by, text }: Decision): Outcome => ({
  ...green,
  headline: `Overridden by ${by}: ${text}`,
  action: "An admin set every check aside for this change.",
});
