import { UserError } from "../src/base/problem.ts";
import type { MergeGroup } from "../src/sync/merge-group.ts";
import type { Payload } from "./context.ts";

/** What an event asks us to look at. */
export type Subject =
  /** With `head`, the number is only a hint, and holds if that is the pull request's head. */
  | { kind: "pull"; number: number; head?: string; rerun?: string }
  | { kind: "group"; group: MergeGroup }
  | { kind: "issue" }
  /** Every open pull request, or those on one commit. */
  | { kind: "sweep"; head?: string };

function dispatched({ inputs, sender }: Payload): Subject {
  const pr = String(inputs?.pr ?? "").trim();
  if (pr.toLowerCase() === "all") return { kind: "sweep" };
  // The workflow's concurrency group is this very text, so `#12` or `012` would run beside other work on 12.
  if (!/^[1-9]\d*$/.test(pr))
    throw new UserError(`"${pr}" is not a pull request's number.`, "Give digits alone, or `all`.");
  const cycles = inputs?.cycles?.trim() ?? "";
  // A sweep dispatches too, and must not rerun a failure every hour.
  return { kind: "pull", number: Number(pr), rerun: sender?.type === "Bot" && cycles === "" ? undefined : cycles };
}

function woken(run: NonNullable<Payload["workflow_run"]>): Subject {
  const { name, path, event, display_title, head_sha, head_branch } = run;
  // With an App token of its own, the gate hears of merge groups through the doorbell. Other workflows run on them too.
  if (event === "merge_group" && /doorbell/i.test(`${path} ${name}`))
    return { kind: "group", group: { commit: head_sha, ref: head_branch } };
  // A doorbell that GitHub holds for approval has not rung, and what to do about that is the sweep's to say.
  const rang =
    run.conclusion !== "action_required" && event.startsWith("pull_request_review") && /^[1-9]\d*$/.test(display_title);
  return rang ? { kind: "pull", number: Number(display_title), head: head_sha } : { kind: "sweep", head: head_sha };
}

export function findSubject(name: string, payload: Payload): Subject | null {
  const { pull_request, issue, merge_group, workflow_run } = payload;
  if (name === "pull_request_target" && pull_request) return { kind: "pull", number: pull_request.number };
  if (name === "issue_comment" && issue)
    return issue.pull_request ? { kind: "pull", number: issue.number } : { kind: "issue" };
  if (merge_group) return { kind: "group", group: { commit: merge_group.head_sha, ref: merge_group.head_ref } };
  if (workflow_run) return woken(workflow_run);
  if (name === "workflow_dispatch") return dispatched(payload);
  return name === "schedule" || name === "push" ? { kind: "sweep" } : null;
}

export function subjectOf(name: string, payload: Payload): Subject {
  const subject = findSubject(name, payload);
  if (subject) return subject;
  const why = payload.pull_request ? ", where a pull request can rewrite the workflow that judges it" : "";
  const remedy = "Use the triggers that `verify-cycles init` writes, such as `pull_request_target`.";
  throw new UserError(`The gate does not run on \`${name}\`${why}.`, remedy);
}
