// Finds what lost deliveries or a crash left undone. Each step is a small task, so that it can give way and resume.
import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../../src/base/duration.ts";
import { listOpenPulls } from "../../src/github/read/list-pulls.ts";
import { needsReconcile } from "../../src/sync/reconcile.ts";
import type { Context, InRepository } from "./context.ts";
import { followOtherRuns } from "./follow.ts";

/** Finding is quicker than repairing. Unchecked, repairs would pile up ahead of people, and past the sweep's budget. */
const REPAIR_PACE_MS = SECOND;

export async function sweepApp({ api, settings, add }: Context): Promise<void> {
  for await (const { data } of api.paginate.iterator(api.rest.apps.listInstallations, { per_page: 100 })) {
    for (const { id, account, suspended_at } of data) {
      if (!suspended_at && settings.serves(account?.login ?? "")) add({ kind: "sweep-installation", installation: id });
    }
  }
}

export async function sweepInstallation(installation: number, { api, add }: Context): Promise<void> {
  const pages = api.paginate.iterator(api.rest.apps.listReposAccessibleToInstallation, { per_page: 100 });
  for await (const { data } of pages) {
    for (const { id, name, owner, archived, disabled } of data) {
      if (archived || disabled) continue;
      add({ kind: "sweep-repository", installation, repository: { id, name, owner: owner.login } });
    }
  }
}

export async function sweepRepository(here: InRepository): Promise<void> {
  const pulls = await listOpenPulls(here.github);
  for (const { number } of pulls) here.add({ kind: "sweep-pull", number });
  await followOtherRuns(here, pulls);
}

/** It only reads, so an outage during a sweep turns no check red. */
export async function sweepPull(number: number, { host, add }: InRepository): Promise<void> {
  if (!(await needsReconcile(host, number))) return;
  add({ kind: "pull", number }, [{ kind: "recheck", delivery: "sweep" }]);
  await sleep(REPAIR_PACE_MS);
}
