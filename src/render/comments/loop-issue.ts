import { describeDuration } from "../../base/duration.ts";
import { code, listed, plain } from "../../base/text.ts";
import { type IssueChange, type LoopCycle, loopMarker, type Skips } from "../../gate/loop/loop.ts";
import { NO_OWNER } from "../../rules/owners/owners.ts";
import { adviceFor, describeResult } from "../sentences/results.ts";
import { renderCycleText } from "./checklist.ts";
import { renderEvidence } from "./evidence.ts";
import { fenced, link, mentions, paragraphs, prose } from "./markdown.ts";

function renderSkips({ pulls, among }: Skips): string | false {
  const which = among === undefined ? "merged since its last pass" : `among the last ${among} that were merged`;
  if (pulls.length === 0) return among !== 0 && `No pull request ${which} skipped it.`;
  const lines = pulls.map(({ number, reason, carriedFrom }) => {
    const why = carriedFrom ? `It kept the pass of ${carriedFrom.slice(0, 7)}.` : plain(reason);
    return `- #${number}: ${prose(why)}`;
  });
  const lead = `These pull requests ${which} skipped it. If one of them broke it, widen its \`When:\` or \`Paths:\`.`;
  return paragraphs(prose(lead), lines.join("\n"));
}

export function renderLoopIssue(
  cycle: LoopCycle,
  change: Exclude<IssueChange, { to: "closed" }>,
  now: number,
  skips?: Skips,
) {
  const { id, approvers } = cycle;
  const title = plain(cycle.title, 150);
  const about = change.to === "due" ? change.about : change.news.about;
  const hidden = loopMarker({ id, manual: change.to === "due", since: now, about });
  const text = paragraphs("---", renderCycleText(cycle));
  const every = `It comes round every ${describeDuration(cycle.everyMs)}.`;

  if (change.to === "due") {
    const who = approvers.length > 0 ? listed(approvers.map(code), "or", 5) : "Anyone with write permission";
    const how = approvers.includes(NO_OWNER)
      ? `Nobody can sign it, since CODEOWNERS names no user or team for ${code(cycle.file)}. Name one there, or in its \`Approvers:\`.`
      : `${who} can go through it on the default branch, then comment \`/approve\`.`;
    const action = `${mentions(approvers)}${prose(`${how} ${every}`)}`;
    const due = `${title} is due`;
    return { title: due, body: paragraphs(`${hidden}\n### 👀 ${prose(due)}`, action, text) };
  }
  const { result } = change.news;
  const { url, output } = result;
  const advice = result.kind === "never-ran" ? adviceFor(result) : "Fix it on the default branch.";
  const retry = cycle.run.length > 0 ? ", or comment `/verify` to run it now" : "";
  return {
    title: `${title} fails on the default branch`,
    body: paragraphs(
      `${hidden}\n### ❌ ${link(prose(`${title} ${describeResult(result)}`), url)}`,
      prose(`${advice} This closes at its next pass${retry}. ${every}`),
      renderEvidence(title, result.evidence, 100),
      skips && renderSkips(skips),
      output && fenced(output),
      text,
    ),
  };
}
