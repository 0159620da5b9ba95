import { describeDuration } from "../base/duration.ts";
import { safeLine } from "../base/terminal-text.ts";
import type { Judged } from "../gate/judge.ts";
import { shortSha } from "../gate/pull/pull.ts";
import { lapseInRecord } from "../gate/state/in-force.ts";
import { timeInCheck } from "../gate/waiting.ts";
import { verdictFields } from "./feedback.ts";
import { LAPSES } from "./sentences/checklists.ts";
import { describeRefusal } from "./sentences/refusals.ts";
import { describeRows } from "./sentences/rows.ts";
import { describeExceptions } from "./sentences/verdict.ts";
import { describeWarnings } from "./sentences/warnings.ts";

const iso = (at: number) => new Date(at).toISOString().replace(".000", "");

/** `name` is the required check's. */
export function explanationOf({ name, ...judged }: Judged & { name: string }) {
  const { state, verdict } = judged;
  const { pull, record, head } = state;
  const published = head.checks.find((check) => check.name === name);
  return {
    pr: pull.number,
    url: pull.url,
    open: pull.open,
    head: pull.head,
    rules: pull.target,
    check: { name, state: verdict.state, shown: published ? { state: published.state, title: published.title } : null },
    sharesHeadWith: head.pulls.filter((number) => number !== pull.number),
    ...verdictFields(judged),
    cycles: describeRows(judged).map(({ id, title, state, status, by, reason, url = null }) => {
      return { id, title, state, status, by, reason, url };
    }),
    decisions: record.decisions.map((decision) => {
      const { kind, by, via, at, text, from, iteration, signs, ticks, refused } = decision;
      const lapse = lapseInRecord(decision, record);
      const why = refused ? describeRefusal(refused, kind) : lapse && LAPSES[lapse];
      const given = { text: text ?? "", from, iteration, signs: signs?.map(({ id }) => id), ticks };
      return { kind, by, via, at: iso(at), counts: why === null, why, ...given };
    }),
    heads: record.shown.flatMap(({ head, at }, n, all) =>
      at === null || all[n - 1]?.head === head ? [] : [{ head, shownAt: iso(at) }],
    ),
    stays: record.stays.map(({ entered, left }) => ({ entered: iso(entered), left: left === null ? null : iso(left) })),
    secondsInCheck: Math.round(timeInCheck(record, pull.now) / 1000),
    exceptions: describeExceptions(verdict),
    warnings: describeWarnings(judged),
  };
}

type Explanation = ReturnType<typeof explanationOf>;

function history({ heads, stays, decisions }: Explanation): string[] {
  return [
    ...heads.map(({ head, shownAt }) => [shownAt, `commit ${shortSha(head)} shown`]),
    ...decisions.map(({ at, kind, by, text, counts, why }) => {
      const said = `${kind}${by ? ` by ${by}` : ""}${text ? ` ("${text}")` : ""}`;
      return [at, `${said} ${counts ? "counts" : `does not count: ${why}`}`];
    }),
    ...stays.flatMap(({ entered, left }) => [[entered, "entered Check"], ...(left ? [[left, "left Check"]] : [])]),
  ]
    .sort(([a = ""], [b = ""]) => a.localeCompare(b))
    .map((entry) => entry.join("  "));
}

const cycleLine = ({ id, status, by, reason }: Explanation["cycles"][number]) =>
  `${id} ${status}${reason ? ` [${by ? `${by}: ` : ""}${reason}]` : ""}`;

export function renderExplanation(explanation: Explanation): string {
  const { pr, check, column, iteration, headline, action, cycles, sharesHeadWith, secondsInCheck } = explanation;
  const section = (title: string, lines: string[]) =>
    lines.length > 0 ? ["", title, ...lines.map((line) => `  ${line}`)] : [];
  const openness = (state: string) => (state === "waiting" ? "pending" : state);
  const stale = !check.shown || openness(check.shown.state) !== openness(check.state);
  const onGitHub = check.shown ? `${check.shown.state} (${check.shown.title})` : "missing";
  const remedy =
    sharesHeadWith.length > 0
      ? `It is shared with #${sharesHeadWith.join(", #")}.`
      : 'Comment /verify; if that does nothing, run "verify-cycles doctor".';
  return [
    `#${pr}${explanation.open ? "" : " (closed)"} is in ${column}: ${headline}`,
    action,
    ...(stale && explanation.open ? [`On GitHub, ${check.name} is ${onGitHub}. ${remedy}`] : []),
    ...section("Cycles", cycles.map(cycleLine)),
    ...section("Exceptions", explanation.exceptions),
    ...section("Warnings", explanation.warnings),
    ...section("History", history(explanation)),
    "",
    `Iteration ${iteration}; ${describeDuration(secondsInCheck * 1000)} in Check; rules from ${explanation.rules.branch} at ${shortSha(explanation.rules.commit)}.`,
    explanation.verdict,
  ]
    .map(safeLine)
    .join("\n");
}
