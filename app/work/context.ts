import type { Probot } from "probot";
import { Lru } from "toad-cache";
import { decodeText } from "../../src/base/decode.ts";
import type { Budget } from "../../src/github/api/budget.ts";
import type { Api } from "../../src/github/api/client.ts";
import { githubHost } from "../../src/github/github-host.ts";
import type { Rules } from "../../src/rules/load-rules.ts";
import { phaseGates } from "../../src/tools/flow/phase-gates.ts";
import { GATE_WORKFLOW } from "../../src/tools/init/workflows.ts";
import type { Log } from "../operator/log.ts";
import type { Settings } from "../operator/settings.ts";
import type { Ask, Repository, Subject, Task } from "../queue/task.ts";

export type Tools = { probot: Probot; settings: Settings; log: Log; add: (task: Task) => void };

/** What a task works with. The budget is its installation's. */
export type Context = Tools & { api: Api; budget: Budget };

/** What a task in one repository works with. */
export type InRepository = ReturnType<typeof inRepository>;

type Known = { rules: Rules; hasActionGate: boolean };

/** A commit never changes, and most events in a repository meet the same one at its default branch's tip. */
const known = new Lru<Known>(500);
const MOST_KEPT_CHARACTERS = 50_000;

export function inRepository(task: Task & { repository: Repository }, { api, add, budget }: Context) {
  const { installation, repository, asks = [] } = task;
  const github = { api, repo: { owner: repository.owner, repo: repository.name } };
  const host = githubHost(github, { publishes: "check-run", phaseGates, budget });

  async function read(commit: string): Promise<Known> {
    const key = `${repository.id} ${commit}`;
    const kept = known.get(key);
    if (kept) return kept;
    const [rules, workflow] = await Promise.all([host.readRules(commit), host.tree(commit).read(GATE_WORKFLOW)]);
    const found = { rules, hasActionGate: workflow !== null && /\bmode:\s*["']?plan\b/.test(decodeText(workflow)) };
    if (JSON.stringify(rules).length <= MOST_KEPT_CHARACTERS) known.set(key, found);
    return found;
  }

  return {
    github,
    asks,
    budget,
    host: { ...host, readRules: async (commit: string) => (await read(commit)).rules },
    /** Whether this commit has a workflow that is the Action's own gate. */
    hasActionGate: async (commit: string) => (await read(commit)).hasActionGate,
    /** Queues another task in this repository. */
    add: (subject: Subject, asks?: Ask[]) => add({ ...subject, installation, repository, asks }),
  };
}
