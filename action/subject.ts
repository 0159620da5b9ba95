import { UserError } from "../src/base/problem.ts";
import type { Ended } from "../src/gate/pull/ended.ts";
import type { MergeGroup } from "../src/sync/merge-group.ts";
import type { OnCommit, Payload } from "./context.ts";

/** What an event asks us to look at. Only a run in a subject's own concurrency group may write to it. */
export type Subject =
  /** With `head`, the number is only a hint, and holds if that is the pull request's head. */
  | { kind: "pull"; number: number; head?: string; rerun?: string; ended?: Ended }
  | { kind: "group"; group: MergeGroup; ended?: Ended }
  /** The pull requests that have this head or, if the concurrency group is the commit's `own`, its merge group. */
  | { kind: "commit"; commit: string; own: boolean; ended?: Ended }
  | { kind: "loops" }
  | { kind: "sweep" };

function dispatched({ inputs, sender }: Payload): Subject {
  const pr = String(inputs?.pr ?? "").trim();
  if (pr.toLowerCase() === "all") return { kind: "sweep" };
  // A sweep sends these two.
  if (pr === "loops") return { kind: "loops" };
  if (/^[0-9a-f]{40,64}$/.test(pr)) return { kind: "commit", commit: pr, own: true };
  // The workflow's concurrency group is this very text, so `#12` or `012` would run beside other work on 12.
  if (!/^[1-9]\d*$/.test(pr))
    throw new UserError(`"${pr}" is not a pull request's number.`, "Give digits alone, or `all`.");
  const cycles = inputs?.cycles?.trim() ?? "";
  // A sweep dispatches too, and must not rerun a failure each time.
  return { kind: "pull", number: Number(pr), rerun: sender?.type === "Bot" && cycles === "" ? undefined : cycles };
}

/** The concurrency group is that of the first pull request that GitHub lists, which may be another repository's. */
function onCommit({ head_sha: commit, pull_requests }: OnCommit, ended: Ended, { repository }: Payload): Subject {
  const [pull, another] = pull_requests ?? [];
  return pull && !another && pull.base.repo.id === repository?.id
    ? { kind: "pull", number: pull.number, head: commit, ended }
    : { kind: "commit", commit, own: !pull, ended };
}

function woken(run: NonNullable<Payload["workflow_run"]>, payload: Payload): Subject {
  const { id, event, display_title, head_sha: commit, head_branch: ref } = run;
  const isReview = event.startsWith("pull_request_review");
  // A run that GitHub holds for approval has not happened, and what to do about that is the sweep's to say.
  if (run.conclusion === "action_required" || (isReview && !/^[1-9]\d*$/.test(display_title)))
    return { kind: "commit", commit, own: false };
  if (isReview) return { kind: "pull", number: Number(display_title), head: commit };
  const subject = onCommit(run, { run: id }, payload);
  // With an App token of its own, the gate first hears of a merge group in this way, from the doorbell.
  const isGroup = event === "merge_group" && subject.kind === "commit" && subject.own;
  return isGroup ? { kind: "group", group: { commit, ref }, ended: subject.ended } : subject;
}

export function findSubject(name: string, payload: Payload): Subject | null {
  const { pull_request, issue, merge_group, workflow_run, check_run, sha, context = "", state } = payload;
  if (name === "pull_request_target" && pull_request) return { kind: "pull", number: pull_request.number };
  if (name === "issue_comment" && issue)
    return issue.pull_request ? { kind: "pull", number: issue.number } : { kind: "loops" };
  if (merge_group) return { kind: "group", group: { commit: merge_group.head_sha, ref: merge_group.head_ref } };
  if (workflow_run) return woken(workflow_run, payload);
  if (check_run)
    return onCommit(check_run, { check: check_run.name, passed: check_run.conclusion === "success" }, payload);
  if (name === "status" && sha)
    return onCommit({ head_sha: sha }, { check: context, passed: state === "success" }, payload);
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
