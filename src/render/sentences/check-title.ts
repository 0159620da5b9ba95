import { clip, counted } from "../../base/text.ts";
import type { Judged } from "../../gate/judge.ts";
import { adviceWhileRunning, describeVerdict } from "./verdict.ts";
import { describeWarnings } from "./warnings.ts";

/**
 * A status holds 140 characters, none of them outside the basic plane. It has no space that GitHub could trim, or it
 * would never look written. What to do matters as much as what is wrong.
 */
export function checkTitle(headline: string, action = ""): string {
  const bare = (text: string) =>
    text
      .replace(/[`\ud800-\udfff]/g, "")
      .replace(/\s+/g, " ")
      .trim();
  const head = bare(headline).replace(/ ?\.$/, "");
  if (action === "") return clip(head, 140);
  const tail = head.length + bare(action).length + 2 <= 140 ? bare(action) : "See the summary comment.";
  return `${clip(head, 138 - tail.length)}. ${tail}`.replace("…. ", "… ");
}

export function verdictTitle(judged: Judged): string {
  const { verdict } = judged;
  const { headline, action } = describeVerdict(judged);
  const warnings = describeWarnings(judged).length;
  if (verdict.state === "success")
    return checkTitle(headline, warnings > 0 ? `${counted(warnings, "warning")} in the summary.` : "");
  const justWait = verdict.state === "pending" && verdict.reason.kind !== "draft" && !adviceWhileRunning(verdict);
  return checkTitle(headline, justWait ? "" : action);
}
