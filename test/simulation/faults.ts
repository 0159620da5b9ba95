export interface Fault {
  name: string;
  file: string;
  right: string;
  wrong: string;
}

const fault = (name: string, file: string, right: string, wrong: string): Fault => ({
  name,
  file: `src/${file}`,
  right,
  wrong,
});

export const FAULTS = [
  fault("approval-survives-a-push", "gate/commands/in-force.ts", "decision.change !== facts.fingerprint", "false"),
  fault("rejection-voids-nothing", "gate/commands/in-force.ts", "at >= decision.at", "false"),
  fault("anyone-lifts-a-rejection", "gate/commands/in-force.ts", "maintainer === true ||", "true ||"),
  fault("edited-approval-stays", "gate/follow-edits.ts", "!request || request.edited", "!request"),
  fault("pusher-may-approve", "gate/commands/who-may.ts", "person.pushed || ", ""),
  fault("writer-may-waive", "gate/commands/who-may.ts", 'kind === "waive" && person.role === "write"', "false"),
  fault(
    "approval-is-for-the-newest-summary",
    "gate/showings.ts",
    "let seen = earlier.at(-1)",
    "let seen = showingNow(state)",
  ),
  fault("same-second-counts-as-seen", "gate/showings.ts", "at < time", "at <= time"),
  fault("approval-ignores-the-cycle-text", "gate/checklists.ts", "stampOf(cycle.hash,", "stampOf(cycle.id,"),
  fault(
    "one-person-counts-twice",
    "gate/checklists.ts",
    "sameLogin(by, decision.by)) === position",
    "sameLogin(by, decision.by)) <= position",
  ),
  fault("result-outlives-its-head", "gate/runs.ts", "digest(head, cycle.hash)", "digest(cycle.hash)"),
  fault("skipped-job-passes", "gate/runs.ts", '?? "never-ran"', '?? "passed"'),
  fault("edited-record-is-trusted", "gate/record/open-record.ts", "untouched ? decodeRecord", "summary ? decodeRecord"),
  fault("deletion-needs-nobody", "gate/review.ts", "deletions.length > 0", "false"),
  fault("shared-head-shows-the-best", "sync/write/check.ts", "rank(a) - rank(b)", "rank(b) - rank(a)"),
  fault("green-is-not-checked-after-a-race", "sync/reconcile.ts", 'latest.state !== "success"', "false"),
  fault("lost-job-runs-for-ever", "sync/read/read-runs.ts", "over && isLost", "false"),
  fault("verify-reruns-nothing", "gate/runs.ts", ': run.state !== "passed"', ": false"),
  fault("reply-is-repeated", "render/notices.ts", "!posted.has(key)", "true"),
  fault(
    "timer-signs-a-rule-change",
    "gate/advance.ts",
    '(id !== REVIEW || causes.every((kind) => kind === "required"))',
    "true",
  ),
];
