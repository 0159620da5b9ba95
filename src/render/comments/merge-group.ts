import { clip, code, counted, listed, plain } from "../../base/text.ts";
import type { GroupVerdict } from "../../gate/merge-group.ts";
import { shortSha } from "../../gate/pull/pull.ts";
import { checkTitle } from "../sentences/check-title.ts";
import { describeResult } from "../sentences/results.ts";
import { describeExceptions, describeVerdict } from "../sentences/verdict.ts";
import { renderEvidence } from "./evidence.ts";
import { fenced, folded, link, paragraphs, prose } from "./markdown.ts";
import { renderNotice } from "./notices.ts";

const FIX = "The author can update this branch, fix what fails, and queue it again.";
const LEFT_OUT =
  "A job that a cycle names must run wherever its workflow does. Let its `if` pass on `merge_group`, or move it to a workflow that does not run there.";

function headlineOf(verdict: GroupVerdict): string {
  switch (verdict.kind) {
    case "member-blocked":
      return `#${verdict.member.state.pull.number} is not green: ${describeVerdict(verdict.member).headline}`;
    case "rules-change":
      return `#${verdict.member.state.pull.number} is ahead and changes the rules, so queue this again once it has merged`;
    case "failed": {
      const notStarted = verdict.failures.find(({ result }) => result.kind === "never-ran")?.result.detail;
      return notStarted ?? listed(verdict.failures.map(({ id, result }) => `${plain(id)} ${describeResult(result)}`));
    }
    case "running":
      return verdict.awaited.length > 0
        ? `Waiting for ${listed(verdict.awaited.map(code))} on the merge group`
        : `Running ${counted(verdict.cycles, "cycle")} on the merge group`;
    case "passed": {
      const own = verdict.members.flatMap((member) => describeExceptions(member.verdict));
      const exceptions = listed(verdict.excused.length > 0 ? verdict.excused.map((id) => plain(id)) : own);
      const lead = verdict.excused.length > 0 ? "waived or overridden" : "exceptions";
      const notHere = listed(verdict.notHere.map((id) => plain(id)));
      return `Verified: ${counted(verdict.cycles, "cycle")} passed on the merge group${notHere && `; exception, not run for merge_group: ${notHere}`}${exceptions && `; ${lead}: ${exceptions}`}`;
    }
  }
}

/** For the group's check and, if it failed, for a notice on its last pull request. */
export function renderGroup(verdict: GroupVerdict, commit: string, key: string) {
  const headline = clip(headlineOf(verdict), 1000);
  const details = (verdict.kind === "failed" ? verdict.failures : [])
    .slice(0, 5)
    .flatMap(({ id, result: { output, url, evidence } }, n) => [
      n < 2 && renderEvidence(id, evidence, 100),
      output ? folded(`Output of ${id}`, fenced(output)) : url && link("The job", url),
    ]);
  const isLeftOut =
    verdict.kind === "failed" &&
    verdict.failures.every(({ result }) => result.kind === "check-skipped" && !result.needed);
  const text = `In the merge queue (commit \`${shortSha(commit)}\`), ${headline}. ${isLeftOut ? LEFT_OUT : FIX}`;
  return {
    title: checkTitle(headline),
    summary: paragraphs(prose(headline), ...details),
    notice: paragraphs(renderNotice({ key, to: [], text }), ...details),
  };
}
