import { isDeepStrictEqual } from "node:util";
import { conclude } from "../gate/advance.ts";
import { notYetWeighed, readRequests } from "../gate/commands/requests.ts";
import { type Head, LABELS, type Pull } from "../gate/pull/pull.ts";
import { openRecord } from "../gate/record/open-record.ts";
import { unstartedCycles } from "../gate/requirements/command.ts";
import { dueReruns } from "../gate/requirements/reruns.ts";
import { checksumOf } from "../gate/state/checklist-comments.ts";
import { rejectionsIn } from "../gate/state/in-force.ts";
import { undecidedCycles } from "../gate/state/selections.ts";
import type { State } from "../gate/state/state.ts";
import { fullCommitNotice } from "../render/comments/notices.ts";
import { type Check, checksOn, worstCheck } from "./host/check.ts";
import type { Door } from "./host/door.ts";
import { Impossible } from "./host/errors.ts";
import type { Host, Write } from "./host/host.ts";
import { type Assessment, assess, recheck } from "./read/assess.ts";
import { askReviewers } from "./write/ask-reviewers.ts";
import { placeChecklists, tellCrossedEdits } from "./write/checklists.ts";
import { keptVerdict, planAnswers, planLabels, planSummary } from "./write/plan-writes.ts";
import { checkOf, failQueue, releaseEarlier, releaseHead, siblingChecks, tell } from "./write/publish.ts";
import { publishFailure } from "./write/publish-failure.ts";

export interface Reconciled extends Assessment {
  /** A label or an answer that could not be written. The verdict stands, and the next reconcile tries again. */
  unfinished?: unknown;
}

/** The checklists go first, so that the record can say which comment is which. */
async function writeComments(host: Host, assessment: Assessment): Promise<Assessment> {
  const { state: start, verdict, opened } = assessment;
  const { writes, kept } = await placeChecklists(host, assessment, isNewGreen(host, assessment));
  const comments = [...start.pull.comments];
  for (const write of writes) {
    const posted = await host.apply(start.pull.number, write);
    if (!posted || write.kind !== "post" || write.checklist === undefined) continue;
    comments.push(posted);
    kept.push({ id: write.checklist, comment: posted.id, ticks: [], written: checksumOf(write.body) });
  }
  const state = { ...start, pull: { ...start.pull, comments }, record: { ...start.record, checklists: kept } };
  let { summary } = opened;
  for (const write of planSummary(opened, { state, verdict }))
    summary = (await host.apply(start.pull.number, write)) ?? summary;
  // The verdict does not depend on this.
  await tellCrossedEdits(host, start.pull, writes).catch(() => {});
  return { ...assessment, state, opened: { ...opened, summary } };
}

/** This follows the summary, whose record the rerun's select step reads. A refusal changes the verdict. */
async function startReruns(host: Host, written: Assessment): Promise<Assessment> {
  const { record, pull } = written.state;
  let { reruns } = record;
  for (const call of dueReruns(written.state)) {
    const refused = await host.rerun(call);
    if (refused) reruns = reruns?.map((wish) => (wish.run === call.run ? { ...wish, refused } : wish));
  }
  if (reruns === record.reruns) return written;
  const judged = conclude({ ...written.state, record: { ...record, reruns } });
  if (judged.verdict.state === "failure") {
    const head = await host.readHead(pull.head, pull.fork);
    const check = worstCheck(
      checkOf({ ...written, ...judged }, host),
      await siblingChecks(host, pull, head, written.name),
    );
    await checksOn(host, head.checks, pull.identity).publish(check);
  }
  await applyAll(host, judged.state, planSummary({ ...written.opened, trusted: false, duplicates: [] }, judged));
  return { ...written, ...judged };
}

async function applyAll(host: Host, { pull }: State, writes: Write[]): Promise<void> {
  for (const write of writes) await host.apply(pull.number, write);
}

/** A new rejection follows the work into the other pull requests that hold it. They find it by its label. */
async function wakeHolders(host: Host, door: Door, { state: { record, head, pull }, verdict, opened }: Assessment) {
  const isNew = rejectionsIn(record).at(-1)?.id !== rejectionsIn(opened.record).at(-1)?.id;
  if (!door.wake || (!isNew && (verdict.column !== "todo" || pull.labels.includes(LABELS.todo)))) return;
  // Read afresh, since one that was opened while we wrote may have looked too early to find the rejection.
  const { holders } = await host.readHead(pull.head, pull.fork).catch(() => head);
  for (const other of holders) if (other !== pull.number) await door.wake(other);
}

/** A pull request that is closed along with its rejection must still have that on record, for the next one to find. */
async function recordLastRejection(host: Host, pull: Pull, door: Door): Promise<void> {
  if (!notYetWeighed(readRequests(pull, true), openRecord(pull).record).some(({ kind }) => kind === "reject")) return;
  const assessment = await assess(host, pull);
  const { state, verdict, opened } = assessment;
  if (verdict.reason.kind !== "rejected") return;
  await applyAll(host, state, [...planLabels(state, verdict), ...planSummary(opened, assessment)]);
  await wakeHolders(host, door, assessment);
}

/** A verdict that is not green is written first and a green one last, so that a write that fails leaves no false green. */
async function write(host: Host, door: Door, assessment: Assessment): Promise<Reconciled> {
  const { name } = assessment;
  const { pull, head } = assessment.state;
  const own = checkOf(assessment, host);
  const shared = async (on: Head, mine = own): Promise<Check> =>
    worstCheck(mine, await siblingChecks(host, pull, on, name));
  const check = await shared(head);
  const shown = checksOn(host, head.checks, pull.identity);
  let outcome = check.state === "success" ? null : await shown.publish(check);
  if (own.state !== "success" && pull.queued) await failQueue(host, pull, own);

  const written = await writeComments(host, assessment);
  // None of these depends on another, so one that GitHub refuses holds back no other.
  let unfinished: unknown;
  const note = (error: unknown) => void (unfinished ??= error);
  const { state, verdict } = (door.start && (await startReruns(host, written).catch(note))) || written;
  await applyAll(host, state, planLabels(state, verdict))
    .then(() => wakeHolders(host, door, assessment))
    .catch(note);
  await host.withReserve(() => applyAll(host, state, planAnswers(state, verdict)), 0.5).catch(note);
  await askReviewers(host, { state, verdict }).catch(note);
  await releaseEarlier(host, assessment).catch(note);
  if (assessment.started.length > 0 && unstartedCycles(state).length > 0) await door.wake?.(pull.number).catch(note);

  // A green names what became of advisory cycles, and so a refusal to start one.
  outcome ??= await shown.publish(
    verdict === written.verdict ? check : await shared(head, checkOf({ ...written, state, verdict }, host)),
  );
  if (outcome === "full") await tell(host, pull, fullCommitNotice(pull));
  if (outcome === "written" && check.state === "success") {
    // Pull requests on one head are reconciled side by side, and another may have come, or been rejected, meanwhile.
    const latest = await shared(await host.readHead(pull.head, pull.fork));
    if (latest.state !== "success") await host.publish(latest, undefined);
  }
  return { ...assessment, state, verdict, unfinished };
}

function isNewGreen(host: Host, assessment: Assessment): boolean {
  const { verdict, opened, state } = assessment;
  if (verdict.state !== "success") return false;
  const { column, iteration, rows } = opened.record.verdict ?? {};
  return (
    state.head.pulls.length > 1 ||
    !checksOn(host, state.head.checks, state.pull.identity).has(checkOf(assessment, host)) ||
    !isDeepStrictEqual({ column, iteration, rows }, keptVerdict(verdict))
  );
}

/** Reads a pull request, decides, and writes what differs. Null if it is closed. */
export async function reconcile(host: Host, target: number | Pull, door: Door = {}): Promise<Reconciled | null> {
  const pull = typeof target === "number" ? await host.readPull(target) : target;
  if (!pull.open) {
    await recordLastRejection(host, pull, door);
    await releaseHead(host, pull, pull.head);
    return null;
  }
  try {
    const assessment = await assess(host, pull, door);
    // A job may have been re-run without our hearing of it, so no green is written on a remembered result.
    const isDoubted = !door.recheck && isNewGreen(host, assessment);
    return await write(host, door, isDoubted ? await recheck(host, assessment) : assessment);
  } catch (error) {
    // If this fails too, the first error is the one to report.
    if (!(error instanceof Impossible)) await publishFailure(host, pull, error).catch(() => {});
    throw error;
  }
}

/** What a reconcile and the report of its commands ask of GitHub, beside the writes that a rehearsal shows. */
export const USUAL_REQUESTS = 14;

/**
 * `needed` is null if a reconcile would do nothing, and otherwise says about how many requests it would take. This writes
 * nothing, starts nothing and asks no model.
 */
export async function rehearse(host: Host, number: number) {
  const writes: string[] = [];
  const apply: Host["apply"] = async (_, { kind }) => void writes.push(kind);
  const publish = async () => void writes.push("check");
  const judged = await reconcile({ ...host, apply, publish, readEdits: async () => [] }, number, { recheck: true });
  const state = judged?.state;
  // Each of these may come to a checklist, or to a log that is read.
  const cycles = state ? undecidedCycles(state).length + unstartedCycles(state).length + dueReruns(state).length : 0;
  // GitHub may refuse a reaction, or not show ours, and then no run would ever mend it.
  if (cycles === 0 && writes.every((kind) => kind === "react")) return { judged, needed: null };
  // Only the first reconcile in a repository creates the labels.
  const requests = USUAL_REQUESTS + cycles + writes.filter((kind) => kind !== "create-label").length;
  return { judged, needed: { requests } };
}

export const needsReconcile = async (host: Host, number: number) => (await rehearse(host, number)).needed;
