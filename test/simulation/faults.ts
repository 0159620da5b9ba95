import type { History } from "./history.ts";

export interface Fault {
  name: string;
  file: string;
  right: string;
  wrong: string;
  history?: History;
}

const fault = (name: string, file: string, right: string, wrong: string): Fault => ({
  name,
  file: `src/${file}`,
  right,
  wrong,
});

export const FAULTS = [
  fault(
    "approval-survives-a-push",
    "gate/state/in-force.ts",
    "decision.change !== facts.fingerprint",
    'decision.kind === "reject" && decision.change !== facts.fingerprint',
  ),
  fault("rejection-voids-nothing", "gate/state/in-force.ts", "at >= decision.at", "false"),
  fault("anyone-lifts-a-rejection", "gate/state/in-force.ts", "maintainer === true ||", "true ||"),
  fault("edited-approval-stays", "gate/commands/follow-edits.ts", "!request || request.edited", "!request"),
  fault("pusher-may-approve", "gate/commands/who-may.ts", "person.pushed || ", ""),
  fault("writer-may-waive", "gate/commands/who-may.ts", 'kind === "waive" && role === "write"', "false"),
  fault(
    "approval-is-for-the-newest-summary",
    "gate/commands/showings.ts",
    "let seen = earlier.at(-1)",
    "let seen = showingNow(state)",
  ),
  fault("same-second-counts-as-seen", "gate/commands/showings.ts", "at < time", "at <= time"),
  fault("approval-ignores-the-cycle-text", "gate/state/stamps.ts", "signatureStamp(hash,", "signatureStamp(id,"),
  fault(
    "one-person-counts-twice",
    "gate/requirements/signature.ts",
    "sameLogin(by, decision.by)) === position",
    "sameLogin(by, decision.by)) <= position",
  ),
  fault("result-outlives-its-head", "gate/state/stamps.ts", "digest(commit, cycle.hash)", "digest(cycle.hash)"),
  fault("skipped-job-passes", "gate/requirements/automated.ts", '?? "never-ran"', '?? "passed"'),
  fault("edited-record-is-trusted", "gate/record/open-record.ts", "untouched ? decodeRecord", "summary ? decodeRecord"),
  fault("deletion-needs-nobody", "gate/requirements/review.ts", "deletions.length > 0", "false"),
  fault("shared-head-shows-the-best", "sync/host/check.ts", "rank(a) - rank(b)", "rank(b) - rank(a)"),
  fault("green-is-not-checked-after-a-race", "sync/reconcile.ts", 'latest.state !== "success"', "false"),
  fault("lost-job-runs-for-ever", "sync/read/read-runs.ts", "over && isLost", "false"),
  fault("verify-reruns-nothing", "gate/commands/weigh.ts", ': run.state !== "passed"', ": false"),
  fault("reply-is-repeated", "render/comments/notices.ts", "!posted.has(key)", "true"),
  fault(
    "timer-signs-a-rule-change",
    "gate/waiting.ts",
    '(id !== REVIEW || causes.every((kind) => kind === "required"))',
    "true",
  ),
];
