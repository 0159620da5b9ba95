import { clip, counted, listed, plain } from "../../base/text.ts";
import type { GroupVerdict } from "../../gate/merge-group.ts";
import { shortSha } from "../../gate/pull/pull.ts";
import { checkTitle } from "../sentences/check-title.ts";
import { describeResult } from "../sentences/results.ts";
import { describeExceptions, describeVerdict } from "../sentences/verdict.ts";
import { fenced, folded, link, paragraphs, prose } from "./markdown.ts";
import { renderNotice } from "./notices.ts";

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
      return `Running ${counted(verdict.cycles, "cycle")} on the merge group`;
    case "passed": {
      const own = verdict.members.flatMap((member) => describeExceptions(member.verdict));
      const exceptions = listed(verdict.excused.length > 0 ? verdict.excused.map((id) => plain(id)) : own);
      const lead = verdict.excused.length > 0 ? "waived or overridden" : "exceptions";
      return `Verified: ${counted(verdict.cycles, "cycle")} passed on the merge group${exceptions && `; ${lead}: ${exceptions}`}`;
    }
  }
}

/** For the group's check and, if it failed, for a notice on its last pull request. */
export function renderGroup(verdict: GroupVerdict, commit: string, key: string) {
  const headline = clip(headlineOf(verdict), 1000);
  const details = (verdict.kind === "failed" ? verdict.failures : [])
    .slice(0, 5)
    .map(({ id, result: { output, url } }) =>
      output ? folded(`Output of ${id}`, fenced(output)) : url && link("The job", url),
    );
  const text = `In the merge queue (commit \`${shortSha(commit)}\`), ${headline}. The author can update this branch, fix what fails, and queue it again.`;
  return {
    title: checkTitle(headline),
    summary: paragraphs(prose(headline), ...details),
    notice: paragraphs(renderNotice({ key, to: [], text }), ...details),
  };
}
