import { describeDuration } from "../../base/duration.ts";
import { code, listed, plain } from "../../base/text.ts";
import { type IssueChange, type LoopCycle, loopMarker } from "../../gate/loop/loop.ts";
import { adviceFor, describeResult } from "../sentences/results.ts";
import { renderCycleText } from "./checklist.ts";
import { fenced, link, mentions, paragraphs, prose } from "./markdown.ts";

export function renderLoopIssue(cycle: LoopCycle, change: Exclude<IssueChange, { to: "closed" }>, now: number) {
  const { id, approvers } = cycle;
  const title = plain(cycle.title, 150);
  const about = change.to === "due" ? change.about : change.news.about;
  const hidden = loopMarker({ id, manual: change.to === "due", since: now, about });
  const text = paragraphs("---", renderCycleText(cycle));
  const every = `It comes round every ${describeDuration(cycle.everyMs)}.`;

  if (change.to === "due") {
    const who = approvers.length > 0 ? listed(approvers.map(code), "or", 5) : "Anyone with write permission";
    const action = `${mentions(approvers)}${prose(`${who} can go through it on the default branch, then comment \`/approve\`. ${every}`)}`;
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
      (cycle.when !== null || cycle.paths.length > 0) &&
        prose("If a pull request broke it without running it, widen its `When:` or `Paths:`."),
      output && fenced(output),
      text,
    ),
  };
}
