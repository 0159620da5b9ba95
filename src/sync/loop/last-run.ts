// There is no database, and a cycle that passes has no issue. Its last run is kept as a check on the commit that last
// changed its file: that commit stays put as the branch moves, and an edit to the cycle makes it due at once.

import { plain } from "../../base/text.ts";
import type { LoopCycle } from "../../gate/loop/loop.ts";
import { CHECK_NAME, inCheckName } from "../../gate/pull/check-names.ts";
import type { Result } from "../../gate/requirements/result.ts";
import { checkTitle } from "../../render/sentences/check-title.ts";
import { describeResult } from "../../render/sentences/results.ts";
import { type Check, checksOn, runOfCheck } from "../host/check.ts";
import { unless } from "../host/errors.ts";
import type { LoopHost, Loops } from "../host/host.ts";

export type LastRun = Awaited<ReturnType<typeof readLastRun>>;

export const checkStateOf = ({ kind }: Result): Check["state"] =>
  kind === "running" ? "pending" : kind === "passed" ? "success" : "failure";

export const loopCheckName = ({ id }: LoopCycle): string => `${CHECK_NAME} loop (${inCheckName(id)})`;

export async function readLastRun(cycle: LoopCycle, host: LoopHost, loops: Loops) {
  const commit = await host.lastChange(loops.commit, cycle.file);
  const name = loopCheckName(cycle);
  let shown = checksOn(host, (await host.readHead(commit)).checks, loops.identity).named(name);
  return {
    /** 0 if there was none, or it could not be started. */
    run: runOfCheck(shown),
    running: shown?.state === "pending",
    state: shown?.state,
    at: shown?.at ?? 0,
    async keep(run: number, result: Result) {
      const state = checkStateOf(result);
      const title = checkTitle(`${plain(cycle.title, 80)} ${describeResult(result)}`);
      const url = `${loops.url}/actions${run === 0 ? "" : `/runs/${run}`}`;
      // A commit takes 1,000 statuses of a name. Past that, the cycle is due at every schedule, which is safe.
      await unless([422], host.publish({ name, commit, state, title, summary: title, url, pull: 0, run }, shown));
      shown = undefined;
    },
  };
}
