import { leftOut } from "../../gate/left-out.ts";
import type { LoopCycle, Skips } from "../../gate/loop/loop.ts";
import { openRecord } from "../../gate/record/open-record.ts";
import { checkResult } from "../../gate/requirements/check.ts";
import type { Rules } from "../../rules/load-rules.ts";
import type { LoopHost, Loops } from "../host/host.ts";
import { loopCheckName } from "./last-run.ts";

const MOST_PULLS = 50;

/** Who was merged without this cycle since its last pass. That is how a team finds a `When:` that is too narrow. */
export async function readSkips(cycle: LoopCycle, host: LoopHost, loops: Loops, { jobs }: Rules): Promise<Skips> {
  const merged = (await host.readMerged(loops.branch)).slice(0, MOST_PULLS);
  const passedAt =
    cycle.run.length > 0
      ? await host.readLastPass(await host.lastChange(loops.commit, cycle.file), loopCheckName(cycle))
      : undefined;
  const since: number[] = [];
  for (const { number, at, commit } of merged) {
    const checks = commit && cycle.checks.length > 0 ? (await host.readHead(commit)).checks : null;
    const passedThere =
      checks && cycle.checks.every((name) => checkResult(name, { checks, jobs }).kind === "check-passed");
    if (passedThere || at < (passedAt ?? 0)) break;
    since.push(number);
  }
  const skipsOf = async (number: number) => {
    const { record } = openRecord({
      ...loops,
      comments: await host.readConversation(number),
      labelEvents: [],
      deletions: [],
    });
    const skip = leftOut(record, record.facts?.head ?? "", loops.branch)?.find(({ id }) => id === cycle.id);
    return skip ? [{ ...skip, number }] : [];
  };
  const reachedPass = since.length < merged.length || (passedAt !== undefined && merged.length < MOST_PULLS);
  return { pulls: (await Promise.all(since.map(skipsOf))).flat(), among: reachedPass ? undefined : since.length };
}
