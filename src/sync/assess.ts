import type { Change } from "../change/change.ts";
import { decide } from "../gate/advance.ts";
import { notYetWeighed, type Request, readRequests } from "../gate/commands/requests.ts";
import { readForced, weighRequests } from "../gate/commands/weigh.ts";
import { followEdits } from "../gate/follow-edits.ts";
import type { Verdict } from "../gate/judge.ts";
import type { Pull } from "../gate/pull.ts";
import { type Opened, openRecord } from "../gate/record/open-record.ts";
import type { PullRecord, Run } from "../gate/record/record.ts";
import { checkName } from "../gate/rules.ts";
import { currentRuns, type Job, jobFor, refusedRun, rerun, runStamp, unstartedCycles } from "../gate/runs.ts";
import { forgetFallbacks, keepSelections, undecidedCycles } from "../gate/selections.ts";
import type { State } from "../gate/state.ts";
import { Refusal } from "./errors.ts";
import type { Door, Host } from "./host.ts";
import { anchorFor, factsKey, readFacts } from "./read/read-facts.ts";
import { readPeople } from "./read/read-people.ts";
import { readRuns } from "./read/read-runs.ts";

export interface Assessment {
  state: State;
  verdict: Verdict;
  /** The summary comment as it was found. */
  opened: Opened;
  /** The name of the required check. */
  name: string;
  /** What this assessment handed to `door.start`. */
  started: Job[];
}

export async function readCheckName(
  host: Host,
  { target, defaultBranch }: Pick<Pull, "target" | "defaultBranch">,
): Promise<string> {
  const { config } = await host.readRules(defaultBranch.commit);
  return checkName(target.branch, defaultBranch.branch, config.branches);
}

async function readState(
  host: Host,
  pull: Pull,
  stored: PullRecord,
): Promise<{ state: State; name: string; change: () => Promise<Change> }> {
  const [rules, name, head, mergeBase] = await Promise.all([
    host.readRules(pull.target.commit),
    readCheckName(host, pull),
    host.readHead(pull.head, pull.fork),
    host.readMergeBase(pull.base, pull.head),
  ]);
  let reading: Promise<Change> | undefined;
  const change = () => (reading ??= host.readChange(mergeBase, pull.head, pull.number));
  const known = stored.facts?.key === factsKey(pull, mergeBase, rules) ? stored.facts : null;
  const facts = known ?? (await readFacts(host, pull, rules, mergeBase, await change()));
  const record = { ...(stored.facts?.head === pull.head ? stored : forgetFallbacks(stored)), facts };
  return { state: { pull, head, rules, facts, record }, name, change };
}

async function select(state: State, change: () => Promise<Change>, door: Door): Promise<PullRecord> {
  const cycles = undecidedCycles(state);
  if (cycles.length === 0 || !door.select) return state.record;
  const forced = state.record.forced.map(({ id }) => id).filter((id) => cycles.some((cycle) => cycle.id === id));
  const read = await change();
  const { selections, warnings } = await door.select({
    cycles,
    change: read,
    forced,
    send: state.rules.config.model.send,
  });
  const anchored = selections.map((selection) => ({ ...selection, file: anchorFor(selection.file, read.files) }));
  return keepSelections(state, { selections: anchored, warnings });
}

async function start(state: State, door: Door): Promise<{ runs: Run[]; started: Job[] }> {
  const { pull } = state;
  const cycles = unstartedCycles(state);
  if (cycles.length === 0 || !door.start) return { runs: [], started: [] };
  const jobs = cycles.map((cycle) => jobFor(cycle, pull.head));
  const runsAs = (run: Omit<Run, "id" | "stamp">) =>
    cycles.map((cycle) => ({ id: cycle.id, stamp: runStamp(cycle, pull.head), ...run }));
  try {
    const { run, attempt } = await door.start({ jobs, head: pull.head, rules: pull.target.commit, pull: pull.number });
    return { runs: runsAs({ run, attempt, state: "running" }), started: jobs };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { runs: runsAs(refusedRun(error.message)), started: [] };
  }
}

/** Reads all that bears on a pull request and decides. It writes nothing to the pull request. */
export async function assess(host: Host, pull: Pull, door: Door = {}): Promise<Assessment> {
  const opened = openRecord(pull);
  const { name, change, ...read } = await readState(host, pull, opened.record);
  let { state } = read;
  const keep = (record: PullRecord) => (state = { ...state, record });

  const requests = readRequests(pull, state.rules.config.approval.reviews);
  keep(followEdits(requests, state));
  const fresh = notYetWeighed(requests, state.record);
  const doubted = door.start !== undefined && (door.rerun !== undefined || fresh.some(({ kind }) => kind === "verify"));
  keep({ ...state.record, runs: await readRuns(currentRuns(state), host, { ...door, doubted }) });
  const people = await readPeople(fresh, host, state);

  // These two say what to select and run. The other commands are about what that turns out to be.
  const steers = ({ kind }: Request) => kind === "allow" || kind === "verify";
  keep(weighRequests(fresh.filter(steers), people, state));
  if (door.rerun) {
    const forced = readForced(door.rerun.words, state);
    if (typeof forced === "string") throw new Refusal(forced, "Nothing was changed.");
    keep(rerun(state.record, forced, door.rerun.by));
  }
  keep(await select(state, change, door));
  // A rejection cannot wait for that, or its comment could be edited away before it is on record. Nor can an override,
  // which is also the way out of a selection that never ends.
  const isDecided = undecidedCycles(state).length === 0;
  const isUrgent = ({ kind }: Request) => kind === "reject" || kind === "override";
  const others = fresh.filter((request) => !steers(request) && (isDecided || isUrgent(request)));
  keep(weighRequests(others, people, state));

  const { runs, started } = await start(state, door);
  keep({ ...state.record, runs: [...state.record.runs, ...runs] });
  return { ...decide(state, door.planFailed), opened, name, started };
}

/** The same assessment, with every job's result read afresh. */
export async function recheck(host: Host, assessment: Assessment): Promise<Assessment> {
  const { state } = assessment;
  const runs = await readRuns(state.record.runs, host, { recheck: true });
  return { ...assessment, ...decide({ ...state, record: { ...state.record, runs } }) };
}
