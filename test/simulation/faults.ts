// Faults to plant in a copy of the gate. Each keeps a short history that catches it.
import type { Act, History, Step } from "./world/history.ts";

/** `right` must occur in `file` exactly once. */
export type Edit = [file: string, right: string, wrong: string];

export interface Fault {
  name: string;
  edit: Edit;
  /** Limits that are lowered, with the fault and without it, so that a short history reaches them. */
  given: Edit[];
  history: History;
}

const fault = (name: string, edit: Edit, start: Partial<History>, steps: Step[], given: Edit[] = []): Fault => ({
  name,
  edit,
  given,
  history: { door: "app", cycles: [], ...start, steps },
});

const step = (act: Act, how: Omit<Step, "act"> = {}): Step => ({ act, ...how });
const approve = step({ do: "approve", by: "reviewer" });
const reject = step({ do: "reject", by: "reviewer" });
const push = (file: string, how = {}) => step({ do: "push", file }, how);
const late = ({ act }: Step) => step(act, { events: "late" });
const look = { cycles: ["look"] };
const unit = { cycles: ["unit"] };
const failing = { cycles: ["unit"], opening: { jobs: "failure" } } satisfies Partial<History>;

const test = { cycles: ["test"], ci: {} };
const site = { cycles: ["site"], ci: {} };
const running = { jobs: "running" } as const;
const verifyTest = step({ do: "verify", by: "author", id: "test" });
const enqueue = step({ do: "enqueue" });

const carrying = (...cycles: string[]) => ({ cycles, settings: ["carry"] }) satisfies Partial<History>;
const harmless = push("c.js");
const pushAgain = (file: string, how = {}) => step({ do: "push", file, edition: 2 }, how);

const CHECK = "gate/requirements/check.ts";
const RERUNS = "gate/requirements/reruns.ts";
const CARRY = "gate/carry-over.ts";
const SINCE = "sync/read/read-since.ts";
const GROUP = "gate/merge-group.ts";
const IN_FORCE = "gate/state/in-force.ts";
const STAMPS = "gate/state/stamps.ts";
const PARSE = "gate/commands/parse-commands.ts";
const RECORD = "gate/record/record-format.ts";
const AUTOMATED = "gate/requirements/command.ts";

export const FAULTS = [
  // Who may decide, and about what
  fault(
    "approval-survives-a-push",
    [IN_FORCE, "decision.change !== facts", 'decision.kind === "reject" && decision.change !== facts'],
    look,
    [approve, push("b.js")],
  ),
  fault("rejection-voids-nothing", [IN_FORCE, "at >= decision.at", "false"], {}, [
    step({ do: "override", by: "admin" }),
    reject,
  ]),
  fault("anyone-lifts-a-rejection", [IN_FORCE, "maintainer === true ||", "true ||"], {}, [
    reject,
    step({ do: "approve", by: "colleague" }),
  ]),
  fault("edited-approval-stays", ["gate/commands/follow-edits.ts", "!request || request.edited", "!request"], look, [
    approve,
    step({ do: "edit", into: "typo" }),
  ]),
  fault("pusher-may-approve", ["gate/commands/who-may.ts", "person.pushed || ", ""], look, [
    step({ do: "push", by: "pusher", file: "b.js" }),
    step({ do: "approve", by: "pusher" }),
  ]),
  fault("writer-may-waive", ["gate/commands/who-may.ts", 'kind === "waive" && role === "write"', "false"], failing, [
    step({ do: "waive", by: "reviewer", id: "unit" }),
  ]),
  fault(
    "approval-is-for-the-newest-summary",
    ["gate/commands/showings.ts", "let seen = earlier.at(-1)", "let seen = showingNow(state)"],
    look,
    [late(approve), push("b.js")],
  ),
  fault("same-second-counts-as-seen", ["gate/commands/showings.ts", "at < time", "at <= time"], look, [
    push("b.js"),
    { ...approve, gap: 0 },
  ]),
  fault("approval-ignores-the-cycle-text", [STAMPS, "signatureStamp(hash,", "signatureStamp(id,"], look, [
    approve,
    step({ do: "edit-cycle", id: "look" }),
  ]),
  fault(
    "one-person-counts-twice",
    ["gate/requirements/signature.ts", ") === position", ") <= position"],
    { ...look, settings: ["reviewers"] },
    [approve, approve],
  ),
  fault(
    "approval-is-of-what-was-shown",
    ["gate/commands/weigh-approval.ts", "= asKnownTo(request, state)", "= state"],
    { door: "action", cycles: ["look", "pay"] },
    [
      step({ do: "configure", setting: "timer" }),
      push("workflow"),
      step({ do: "wait" }, { race: { at: 0, act: { do: "approve", by: "reviewer", id: "unit" } } }),
    ],
  ),
  fault("approval-can-be-withdrawn", ["gate/commands/weigh.ts", "takesBack(decision) ?", "false ?"], look, [
    approve,
    step({ do: "withdraw", by: "reviewer" }),
  ]),
  fault("label-withdraws-nothing", ["gate/commands/requests.ts", "pull.unlabelEvents)", "[])"], look, [
    step({ do: "label", by: "reviewer", label: "approved" }),
    step({ do: "label", by: "reviewer", label: "approved" }),
  ]),
  fault(
    "edited-checklist-signs-nothing",
    ["gate/state/checklist-comments.ts", "altered = isEdited &&", "altered = false &&"],
    { ...look, door: "action", settings: ["require-ticks"] },
    [step({ do: "drop-box" }), step({ do: "tick" }), approve],
  ),
  fault("timer-signs-a-rule-change", ["gate/waiting.ts", "id !== REVIEW ||", "true ||"], { settings: ["timer"] }, [
    push("workflow"),
    step({ do: "wait" }),
  ]),

  // What is a command
  fault("mailed-history-signs-nothing", [PARSE, ' || voice !== "own"', ""], look, [
    step({ ...approve.act, form: "mailed" }),
  ]),
  fault("a-question-signs-nothing", [PARSE, "return asks ?", "return false ?"], look, [
    step({ ...approve.act, form: "question" }),
  ]),
  fault("reject-is-never-silent", [PARSE, "body.split(", 'body.replace(/wrote:.*/s, "").split('], {}, [
    step({ ...reject.act, form: "below-quote" }),
  ]),
  fault("doubtful-rejection-gets-no-reply", [PARSE, '? "reject" :', "? false :"], {}, [
    step({ do: "reject", by: "admin", form: "mailed" }),
  ]),

  // Results
  fault("result-outlives-its-head", [STAMPS, "digest(commit, cycle.hash)", "digest(cycle.hash)"], unit, [push("b.js")]),
  fault("skipped-job-passes", [AUTOMATED, '?? "never-ran"', '?? "passed"'], { ...unit, opening: { jobs: "running" } }, [
    step({ do: "end-job", conclusion: "skipped" }),
  ]),
  fault(
    "every-leg-must-pass",
    [AUTOMATED, "[worst] = legs.", "[worst] = legs.slice(0, 1)."],
    { ...unit, legs: "named", opening: { jobs: "failure", leg: 1 } },
    [],
  ),
  fault(
    "failure-is-not-forgotten",
    ["gate/state/selections.ts", "whyHeld(cycle.id, state)", "false"],
    { cycles: ["perf"] },
    [
      step({ do: "outage" }),
      push("c.js", { jobs: "failure" }),
      step({ do: "outage" }),
      step({ do: "verify", by: "author" }),
    ],
  ),
  fault(
    "script-behind-a-wrapper",
    ["rules/scripts/changed-scripts.ts", "callsOf(text,", 'callsOf(text.replace(/xargs.*/, "cat"),'],
    { cycles: ["perf"] },
    [push("script")],
  ),
  fault("lost-job-runs-for-ever", ["sync/read/read-runs.ts", "over && isLost", "false"], { ...unit, door: "action" }, [
    push("b.js", { mishap: { kind: "after", at: 1 } }),
  ]),
  fault(
    "verify-reruns-nothing",
    ["gate/commands/weigh.ts", ': run.state !== "passed"', ": false"],
    { ...failing, choice: 1 },
    [],
  ),

  // The merge with the target, and jobs that no longer count
  fault("job-tests-the-head-alone", ["gate/advance.ts", "base: pull.base", "base: undefined"], unit, []),
  fault("result-outlives-its-target", ["gate/requirements/merge.ts", "base.branch === pull.baseBranch", "true"], unit, [
    step({ do: "stack", file: "b.js" }),
    step({ do: "retarget" }),
  ]),
  fault("pointless-job-runs-on", ["sync/cancel-runs.ts", "!stillCounts(id)", "false"], { ...unit, opening: running }, [
    push("b.js"),
  ]),
  fault("needed-job-is-cancelled", ["sync/cancel-runs.ts", "!stillCounts(id)", "true"], { ...unit, opening: running }, [
    approve,
  ]),
  fault(
    "reopening-finds-jobs-cancelled",
    ["sync/cancel-runs.ts", 'run.state !== "running"', "true"],
    { ...unit, opening: running },
    [step({ do: "close" }), step({ do: "close" })],
  ),

  // The team's own jobs
  fault(
    "one-leg-speaks-for-all",
    [CHECK, "const found = checksNamed(name, ci);", "const found = checksNamed(name, ci).slice(0, 1);"],
    test,
    [push("b.js", { ci: { fails: "test 1" } })],
  ),
  fault("called-job-is-not-awaited", [CHECK, "job.calls ||", ""], { ...site, opening: { ci: { turns: 3 } } }, []),
  fault("push-run-stands-in", [CHECK, "stillToCome(name, found, ci) ??", ""], { ...site, ci: { push: "passes" } }, []),
  fault(
    "skipped-namesake-blocks",
    [CHECK, "&& isOfOtherEvent(check)", "&& false"],
    { ...site, ci: { push: "skips" } },
    [],
  ),
  fault("old-skip-outlives-the-rerun", [CHECK, "&& hasLegsNow(check)", "&& false"], test, [verifyTest]),
  fault(
    "skipped-cycle-hides-a-failure",
    [CHECK, 'state === "failure" && !cancelled', "false"],
    { ...test, opening: { events: "late", ci: { fails: "lint" } } },
    [],
  ),
  fault(
    "left-out-job-is-not-started",
    [RERUNS, "const isLeftOut = selected &&", "const isLeftOut = false &&"],
    { ...site, opening: { ci: { lies: true } } },
    [],
  ),
  fault(
    "rerun-keeps-the-old-answer",
    [RERUNS, "!wanted.some(needsAnswer)", "true"],
    { ...test, opening: { ci: { fails: "build" } } },
    [verifyTest],
  ),
  fault(
    "rerun-in-a-loop",
    [RERUNS, "!isAwaited(check, last, ci) && asked(id)", "!isAwaited(check, last, ci)"],
    { ...site, ci: { liar: true } },
    [],
  ),
  fault("refused-rerun-is-awaited", ["sync/reconcile.ts", "if (refused) reruns", "if (false) reruns"], test, [
    step({ do: "age-ci" }),
    verifyTest,
  ]),
  fault("wish-is-never-sent", [RERUNS, "isOpen(wish, ci) && hasEnded(wish.run, ci)", "false"], test, [verifyTest]),
  fault(
    "group-ignores-checks",
    [GROUP, "result: groupCheckResult(name, ci)", 'result: { kind: "check-passed" }'],
    { ...site, ci: { queue: true } },
    [enqueue],
  ),
  fault("group-hides-its-exception", [GROUP, "excused, notHere, members }", "excused, notHere: [], members }"], site, [
    enqueue,
  ]),
  fault("group-awaits-what-never-runs", [GROUP, "isExpected(job, ci))", "true)"], site, [enqueue]),

  // Advisory cycles
  fault(
    "advice-blocks",
    ["gate/requirements/rows.ts", "const isAdvice = !cycle.required", "const isAdvice = false"],
    { cycles: ["size", "hint"], ci: {}, advice: "fails" },
    [],
  ),
  fault(
    "advice-delays",
    ["gate/advance.ts", "unstarted.some(({ required }) => required)", "false"],
    { cycles: ["unit", "hint"], advice: "hangs" },
    [],
  ),
  fault("advice-holds-up-the-queue", [GROUP, "cycle.required &&", ""], { cycles: ["hint"] }, [
    { ...enqueue, jobs: "failure" },
  ]),

  // The record
  fault(
    "edited-record-is-trusted",
    ["gate/record/open-record.ts", "untouched ? decodeRecord", "summary ? decodeRecord"],
    {},
    [reject, step({ do: "delete" }), step({ do: "tamper", how: "old-record" })],
  ),
  fault("deletion-needs-nobody", ["gate/requirements/review.ts", "deletions.length > 0", "false"], {}, [
    late(reject),
    step({ do: "delete", by: "author" }),
  ]),
  fault("rejection-follows-the-work", ["gate/requirements/review.ts", "of record.rejectedElsewhere", "of []"], {}, [
    reject,
    step({ do: "move", how: "same", close: true }),
  ]),
  fault(
    "old-rejection-is-kept",
    ["gate/commands/follow-edits.ts", "facts.fingerprint.startsWith(start)", "false"],
    {},
    [
      reject,
      push("b.js"),
      reject,
      push("c.js"),
      reject,
      push("d.js"),
      step({ do: "force-push", pick: 2 }),
      step({ do: "approve", by: "colleague" }),
    ],
    [
      [RECORD, "MOST_DECISIONS = 400", "MOST_DECISIONS = 1"],
      [RECORD, "forget(100,", "forget(1,"],
    ],
  ),

  // Reading and writing
  fault("green-stays-while-a-read-lags", ["sync/catch-up.ts", "await withholdGreen(host, pull)", "void 0"], {}, [
    { ...reject, lag: 9 },
  ]),
  fault(
    "lost-role-still-counts",
    ["gate/commands/who-may.ts", 'if (role === "none")', 'if (role === "none" && by.login === "stranger")'],
    look,
    [step({ do: "role", by: "reviewer", role: "none" }), approve],
  ),
  fault("lagging-read-is-retried", ["sync/catch-up.ts", "news.length === 0", "true"], {}, [{ ...reject, lag: 1 }]),
  fault("shared-head-shows-the-best", ["sync/host/check.ts", "rank(a) - rank(b)", "rank(b) - rank(a)"], look, [
    approve,
    step({ do: "share-head" }),
  ]),
  fault("green-is-not-checked-after-a-race", ["sync/reconcile.ts", 'latest.state !== "success"', "false"], look, [
    { ...approve, race: { at: 0, act: { do: "share-head" } } },
  ]),
  fault("reply-is-repeated", ["render/comments/notices.ts", "!posted.has(key)", "true"], look, [
    step({ do: "approve", by: "author" }),
  ]),
  fault(
    "stack-takes-its-rules-from-below",
    ["sync/read/assess.ts", "readRules(pull.target.commit)", "readRules(pull.base)"],
    {},
    [step({ do: "edit-cycle", id: "look" }), step({ do: "stack", file: "a.js" })],
  ),
  fault("rejected-pull-stays-queued", ["sync/reconcile.ts", "&& pull.queued", "&& false"], {}, [
    step({ do: "enqueue" }),
    reject,
  ]),
  fault("group-runs-nothing", ["gate/merge-group.ts", "run.length > 0", "false"], unit, [step({ do: "enqueue" })]),

  // Needless second approvals
  fault(
    "rebase-drops-approvals",
    [
      IN_FORCE,
      "(decision.withdrawn)",
      "(decision.withdrawn || (decision.signs && record.shown.findLast(({ at }) => at && at < decision.at)?.head !== pull.head))",
    ],
    look,
    [approve, step({ do: "rebase" })],
  ),
  fault("any-setting-drops-approvals", [STAMPS, "signatureStamp(hash,", "signatureStamp([hash, rules.config],"], look, [
    approve,
    step({ do: "configure", setting: "limits" }),
  ]),

  // Carry-over
  fault(
    "pass-is-measured-from-the-last-push",
    [CARRY, "{ head: kept.head, base", "{ head: kept.carriedTo ?? kept.head, base"],
    carrying("perf"),
    [push("b.js"), harmless, step({ do: "push", file: "a.js" })],
  ),
  fault(
    "signature-is-measured-from-the-last-push",
    [CARRY, "carried: { to: facts.fingerprint, ids }", "head: pull.head, carried: { to: facts.fingerprint, ids }"],
    carrying("pay"),
    [approve, push("a.js"), harmless],
    [[SINCE, "fingerprint(earlier.files) === from.signed", "true"]],
  ),
  fault("pass-ignores-the-base", [SINCE, "before === after ? [own]", "true ? [own]"], carrying("perf"), [
    push("b.js"),
    step({ do: "move-base", file: "b.js" }),
    harmless,
  ]),
  fault(
    "check-of-an-unknown-tree-is-carried",
    [CARRY, "state.facts.mergeBase === state.pull.base", "true"],
    carrying("e2e"),
    [step({ do: "move-base", file: "c.js" }), step({ do: "check", state: "success" }), push("b.js")],
  ),
  fault("pass-is-carried-past-a-failure", [CARRY, "stands(failure)", "false"], carrying("perf"), [
    push("b.js"),
    step({ do: "re-run", which: "one" }, { jobs: "failure" }),
    harmless,
  ]),
  fault(
    "signature-is-carried-past-a-failure",
    [CARRY, "&& !failedAfter(cycle, approval, state)", ""],
    carrying("both"),
    [
      push("b.js"),
      approve,
      pushAgain("b.js", { jobs: "failure" }),
      step({ do: "push", file: "c.js" }, { events: "lost", ...running }),
      push("b.js"),
    ],
  ),
  fault(
    "pass-is-carried-past-a-rejection",
    [STAMPS, "pull.baseBranch, rejectionsIn(record).at(-1)?.id", "pull.baseBranch"],
    carrying("perf"),
    [push("b.js"), reject, harmless],
  ),
  fault("carried-past-verify", [CARRY, "forced.id === id", "false"], carrying("perf"), [
    push("b.js"),
    harmless,
    step({ do: "verify", by: "author", id: "perf" }),
  ]),
  fault(
    "pass-is-carried-past-a-changed-cycle",
    [STAMPS, "digest(hash, pull.target.branch", "digest(pull.target.branch"],
    carrying("perf"),
    [push("b.js"), harmless, step({ do: "edit-cycle", id: "perf" })],
  ),
  fault("carried-past-a-workflow", [SINCE, "judgingFiles(paths, now.rules).length > 0", "false"], carrying("perf"), [
    push("b.js"),
    push("workflow"),
  ]),
  fault(
    "carried-past-a-script",
    [SINCE, "(await Promise.all(scripts)).flat().length === 0", "true"],
    carrying("perf"),
    [push("b.js"), push("script")],
  ),
  fault(
    "carried-in-an-outage",
    [SINCE, "(one) => !one.selected && isSure(one)", '(one) => !one.selected || one.by === "fallback"'],
    carrying("pay"),
    [approve, step({ do: "outage" }), harmless],
  ),
  fault(
    "always-is-carried",
    [SINCE, "(one) => !one.selected && isSure(one)", "(one, n) => !one.selected || untouched[n].always"],
    carrying("unit"),
    [harmless],
    [[CARRY, "!always &&\n  (when !== null || paths.length > 0) &&", ""]],
  ),
  fault(
    "review-is-carried",
    [
      IN_FORCE,
      "&& !isCarried",
      '&& !isCarried && !(decision.carried && decision.signs.some((one) => one.id === "review"))',
    ],
    { cycles: ["look"], settings: ["carry", "required"] },
    [approve, harmless],
  ),
  fault(
    "waiver-is-carried",
    [IN_FORCE, "&& !isCarried", '&& !isCarried && decision.kind !== "waive"'],
    carrying("perf"),
    [
      push("b.js", { jobs: "failure" }),
      step({ do: "waive", by: "maintainer", id: "perf" }),
      push("c.js", { jobs: "failure" }),
    ],
  ),
  fault(
    "group-skips-what-was-carried",
    [GROUP, "return result ? { cycle,", 'return result && result.kind !== "carried" ? { cycle,'],
    carrying("perf"),
    [push("b.js"), harmless, enqueue],
  ),
  fault("carry-is-not-named", ["render/sentences/verdict.ts", "kept.length > 0", "false"], carrying("look"), [
    approve,
    harmless,
  ]),
  fault("no-signature-is-carried", [CARRY, "asked.filter(stays)", "asked.filter(() => false)"], carrying("pay"), [
    approve,
    harmless,
  ]),
  fault("no-pass-is-carried", [CARRY, "stays(asked) ?", "false ?"], carrying("perf"), [push("b.js"), harmless]),
];
