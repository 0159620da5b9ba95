// The team's own workflow, and GitHub's rules for its skips, `needs` and reruns.
import type { CiStep, History } from "./history.ts";
import type { SimPull } from "./pull.ts";
import { type Commit, CYCLES } from "./repository.ts";
import type { World } from "./world.ts";

export const TEAM_WORKFLOW = ".github/workflows/team.yml";

interface TeamJob {
  id: string;
  needs: string[];
  /** The names of its checks, in the turns in which they come. */
  turns: string[][];
  /** Its one check, if it ends before it has begun. */
  whole: string;
}

const job = (id: string, needs: string[] = [], turns = [[id]], whole = id): TeamJob => ({ id, needs, turns, whole });
const BELOW_BUILD = ["cycles", "build"];

const jobsOf = ({ nameless }: History["ci"]) => [
  job("cycles"),
  job("build"),
  job("lint", ["cycles"]),
  job("size", ["cycles"]),
  nameless
    ? job("test", BELOW_BUILD, [["linux", "mac"]], "matrix.os")
    : job("test", BELOW_BUILD, [["test (linux)", "test (mac)"]]),
  job("browser", BELOW_BUILD, [["browser / set-up"], ["browser / play"]]),
];

const cycleOf = (job: string) => CYCLES.find(({ jobs }) => jobs?.includes(job))?.id;

export function workflowText(ci: History["ci"]): string {
  const details = {
    cycles: { steps: [{ id: "select", uses: "org/verify-cycles@v1", with: { mode: "select" } }] },
    test: { name: ci.nameless && `\${{ matrix.os }}`, strategy: { matrix: { os: ["linux", "mac"] } } },
    browser: { uses: "./.github/workflows/browser.yml" },
  };
  const jobs = jobsOf(ci).map(({ id, needs }) => {
    const built = needs.includes("build") ? " && needs.build.result == 'success'" : "";
    const wanted = `!cancelled()${built} && !contains(fromJSON(needs.cycles.outputs.skipped || '[]'), '${cycleOf(id)}')`;
    return [id, { needs, if: cycleOf(id) && `\${{ ${wanted} }}`, ...details[id] }];
  });
  const on = ["pull_request", ci.queue && "merge_group", ci.push && "push"].filter(Boolean);
  return JSON.stringify({ on, jobs: Object.fromEntries(jobs) });
}

export class TeamRun {
  world: World;
  id: number;
  jobs: TeamJob[];
  commit: Commit;
  event: string;
  /** The pull request whose record its select step reads, and that one's target when the run began. */
  pull: SimPull;
  target: string;
  /** What GitHub merged the commit into, which the log of each select job tells. */
  base: Commit;
  selectJobs: number[] = [];
  attempt = 1;
  /** The newest check of each name. One from an earlier attempt stays until it is replaced. */
  checks = new Map<string, { id: number; job: string; state: string }>();
  /** The turns that each job has before it. */
  toCome = new Map<string, string[][]>();
  /** The jobs that the select step's answer kept from running. */
  leftOut = new Set<string>();
  skipped: string[] = [];
  /** The select step has given an answer of its own making. */
  lied = false;
  /** A person re-ran it just as the gate was about to. */
  overtaken = false;
  /** GitHub no longer reruns it. */
  old = false;
  /** For whom the gate asked for each rerun, and whether GitHub began it. */
  asked: { pull: SimPull; began: boolean }[] = [];

  constructor(world: World, event: string, pull: SimPull, commit = pull.head) {
    Object.assign(this, {
      world,
      event,
      pull,
      commit,
      target: pull.target,
      base: world.baseOf(pull),
      id: ++world.order,
    });
    this.jobs = jobsOf(world.history.ci);
    world.teamRuns.push(this);
    // A run for a push is only there to be mistaken for the other.
    if (event !== "push") this.begin(this.jobs);
    else if (world.history.ci.push === "skips") for (const one of this.jobs) this.show(one.id, [one.whole], "skipped");
    else for (const one of this.jobs) this.show(one.id, one.turns.flat(), "success");
  }

  get running() {
    return [...this.checks].filter(([, { state }]) => state === "pending");
  }

  get ended() {
    return this.toCome.size === 0 && this.running.length === 0;
  }

  /** Of each of its legs and called jobs. */
  statesOf(id: string) {
    const names = this.jobs.find((job) => job.id === id).turns.flat();
    return names.map((name) => this.checks.get(name)?.state);
  }

  show(job: string, names: string[], state: string) {
    for (const name of names) this.checks.set(name, { id: ++this.world.order, job, state });
    if (job === "cycles") this.selectJobs.push(this.world.order);
  }

  begin(jobs: TeamJob[]) {
    for (const { id, turns } of jobs) {
      this.toCome.set(id, turns);
      this.leftOut.delete(id);
    }
    this.startJobs();
    if (this.world.history.ci.quick && this.checks.get("cycles").state === "pending") {
      // The step takes the first record that it can use, and otherwise waits.
      if (this.world.readSkipped(this)) this.endChecks({}, "cycles");
    }
  }

  startJobs() {
    const before = new Map(this.toCome);
    for (const { id, needs, turns, whole } of this.jobs.filter(({ id }) => before.has(id))) {
      if (needs.some((needed) => before.has(needed))) continue;
      const [next, ...later] = before.get(id);
      this.toCome.delete(id);
      const isBuilt = !needs.includes("build") || this.checks.get("build").state === "success";
      if (isBuilt && this.skipped.includes(cycleOf(id))) this.leftOut.add(id);
      if (!isBuilt || this.leftOut.has(id)) this.show(id, [whole], "skipped");
      else if (next === turns[1] && this.statesOf(id)[0] !== "success") this.show(id, next, "skipped");
      else {
        this.show(id, next, "pending");
        if (later.length > 0) this.toCome.set(id, later);
      }
    }
  }

  endChecks({ fails, lies }: CiStep, only?: string) {
    const { advice, ci } = this.world.history;
    for (const [name, check] of this.running.filter(([name]) => name === (only ?? name))) {
      const [id, leg = 0] = fails?.split(" ") ?? [];
      const isChosen = name === this.jobs.find((job) => job.id === id)?.turns.flat()[leg];
      check.state = isChosen || (name === "size" && advice) ? "failure" : "success";
      if (name !== "cycles") continue;
      const isLie = (lies || (ci.liar && !this.world.mended)) && this.event === "pull_request";
      this.lied ||= isLie;
      const answer = isLie ? CYCLES.map(({ id }) => id) : this.event === "pull_request" && this.world.readSkipped(this);
      this.skipped = (check.state === "success" && answer) || [];
    }
  }

  /** A job's check comes a moment after those that it waited for have ended. */
  advance(how: CiStep) {
    for (let turn = 0; turn < (how.turns ?? Infinity) && !this.ended; turn++) {
      if (this.running.length > 0) this.endChecks(how);
      else this.startJobs();
    }
    this.tell();
  }

  cancel() {
    for (const [, check] of this.running) check.state = "cancelled";
    for (const { id, whole, turns } of this.jobs.filter(({ id }) => this.toCome.has(id)))
      this.show(id, this.toCome.get(id) === turns ? [whole] : this.toCome.get(id).flat(), "cancelled");
    this.toCome.clear();
    this.tell();
  }

  /** From one job's check, the failed jobs or all, along with the jobs that need those. False if GitHub refuses. */
  rerun(from: number | string): boolean {
    const isBad = (state: string) => state === "failure" || state === "cancelled";
    // The check that once stood for a whole job is in no later attempt.
    const checks = [...this.checks]
      .filter(([name, { id, job }]) => {
        const { whole, turns } = this.jobs.find((one) => one.id === job);
        return name !== whole || !turns.flat().some((leg) => this.checks.get(leg)?.id > id);
      })
      .map(([, check]) => check);
    const tops = checks.filter(({ id, state }) => from === "all" || (from === "failed" ? isBad(state) : id === from));
    if (!this.ended || this.old || tops.length === 0) return false;
    this.attempt++;
    this.begin(this.jobs.filter(({ id, needs }) => tops.some(({ job }) => job === id || needs.includes(job))));
    return true;
  }

  /** The App hears of every check. The Action hears of a run's end, or has a sweep look for it. */
  tell() {
    const { world, commit } = this;
    if (world.history.door === "app" || this.ended) world.lookAt(commit);
  }
}

/** GitHub counts only the newest run of a workflow for each event. */
export const teamRunOn = (world: World, commit: Commit, event = "pull_request"): TeamRun | undefined =>
  world.teamRuns.findLast((run) => run.commit === commit && run.event === event);
