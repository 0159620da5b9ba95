// From an event that names no pull request, to those that it bears on.

import { digest } from "../../src/base/digest.ts";
import { sameCheckName } from "../../src/gate/pull/check-names.ts";
import { listOpenPulls, type OpenPull } from "../../src/github/read/list-pulls.ts";
import { unless } from "../../src/sync/host/errors.ts";
import { listGroups, readRef } from "../../src/sync/merge-group.ts";
import type { Subject } from "../queue/task.ts";
import type { InRepository } from "./context.ts";

/** Other checks matter only to a `Check:` or a `Preview:`. Everywhere else, a busy CI must not cost a reconcile a job. */
export async function followCommit({ commit, ref }: Subject & { kind: "commit" }, here: InRepository): Promise<void> {
  const { host, asks, add } = here;
  const matters = async (number: number) => {
    if (asks.some(({ kind }) => kind === "rerun")) return true;
    const { cycles } = await host.readRules((await host.readPull(number)).target.commit);
    const hasCome = (name: string) => asks.some((ask) => ask.kind === "preview" && sameCheckName(ask.name, name));
    return cycles.some(({ checks, preview }) => checks.length > 0 || (!ref && preview !== null && hasCome(preview)));
  };
  if (ref) {
    if (await matters(readRef(ref).number)) add({ kind: "group", commit, ref }, asks);
    return;
  }
  for (const number of (await host.readHead(commit)).pulls)
    if (await matters(number)) add({ kind: "pull", number }, asks);
}

/** New rules reach this many pull requests at once, and the others within a sweep's budget. */
const AT_ONCE = 5;

/** The rules are compared, and not the payload's paths, which miss what a force push removes or a link leads to. */
export async function followPush(push: Subject & { kind: "push" }, here: InRepository): Promise<void> {
  const pulls = await listOpenPulls(here.github);
  // The default branch's config names the check for all, and a stack takes its rules from the branch at its bottom.
  const bearsOnAny = pulls.some(({ baseRefName }) => push.onDefault || baseRefName === push.branch);
  if (!bearsOnAny) return;
  const stamp = async (commit: string) => digest(await here.host.readRules(commit), await here.hasActionGate(commit));
  if ((await unless([404], stamp(push.before))) === (await stamp(push.after))) return;
  for (const [n, { number }] of pulls.entries()) here.add({ kind: n < AT_ONCE ? "pull" : "sweep-pull", number });
}

export async function followOtherRuns(here: InRepository, pulls?: OpenPull[]): Promise<void> {
  here.add({ kind: "loops" }, here.asks);
  for (const group of await listGroups(here.host, pulls ?? (await listOpenPulls(here.github))))
    here.add({ kind: "group", ...group }, here.asks);
}
