// Finds what lost deliveries or a crash left undone. Each step is a small task, so that it can give way and resume.

import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../../src/base/duration.ts";
import { listOpenPulls } from "../../src/github/read/list-pulls.ts";
import { needsReconcile } from "../../src/sync/reconcile.ts";
import { inTurn, sweepOrder } from "../../src/sync/sweep-order.ts";
import type { Repository } from "../queue/task.ts";
import type { Context, InRepository } from "./context.ts";
import { followOtherRuns } from "./follow.ts";

/** Finding is quicker than repairing. Unchecked, repairs would pile up ahead of people. */
const REPAIR_PACE_MS = SECOND;

const timeOf = ({ budget, settings }: Context) => ({ now: budget.now, everyMs: settings.VERIFY_CYCLES_SWEEP_EVERY });

export async function sweepApp({ api, settings, add }: Context): Promise<void> {
  for await (const { data } of api.paginate.iterator(api.rest.apps.listInstallations, { per_page: 100 })) {
    for (const { id, account, suspended_at } of data) {
      if (!suspended_at && settings.serves(account?.login ?? "")) add({ kind: "sweep-installation", installation: id });
    }
  }
}

export async function sweepInstallation(installation: number, context: Context): Promise<void> {
  const { api, budget, add } = context;
  const repositories: Repository[] = [];
  const pages = api.paginate.iterator(api.rest.apps.listReposAccessibleToInstallation, { per_page: 100 });
  const withReserve = budget.guard(api);
  // What we remember of the limit may be out of date, and this tells us.
  await withReserve(async () => {
    for await (const { data } of pages)
      for (const { id, name, owner, archived, disabled } of data)
        if (!archived && !disabled) repositories.push({ id, name, owner: owner.login });
  });
  for (const repository of inTurn(repositories, timeOf(context)))
    add({ kind: "sweep-repository", installation, repository });
}

export async function sweepRepository(here: InRepository, context: Context): Promise<void> {
  const pulls = await listOpenPulls(here.github);
  for (const { number } of sweepOrder(pulls, timeOf(context))) here.add({ kind: "sweep-pull", number });
  await followOtherRuns(here, pulls);
}

/** It only reads, so an outage during a sweep turns no check red. */
export async function sweepPull(number: number, { host, budget, add }: InRepository): Promise<void> {
  const needed = await needsReconcile(host, number);
  if (!needed) return;
  budget.promise(needed.requests);
  add({ kind: "pull", number }, [{ kind: "recheck", delivery: "sweep" }]);
  await sleep(REPAIR_PACE_MS);
}
