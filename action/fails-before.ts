// `Fails-before:`. It works in the job's own checkout, where all is installed, and so is never used on a developer's.

import { join } from "node:path";
import { messageOf } from "../src/base/problem.ts";
import { gitFailed } from "../src/change/git.ts";
import type { Before } from "../src/gate/record/record.ts";
import { describeFailure } from "../src/render/job-log.ts";
import type { Cycle } from "../src/rules/cycles/cycle.ts";
import { mustFailBefore } from "../src/rules/cycles/fails-before.ts";
import { matchPaths } from "../src/rules/globs/match-paths.ts";
import type { Ends } from "../src/run/change-variables.ts";
import type { CycleEnd } from "../src/run/run-cycle.ts";
import { variable } from "./context.ts";
import { inCheckout, tryInCheckout } from "./history.ts";

/** A commit with the head's tests, and all else as on the base. Null if the change is not held to the label. */
async function commitWithoutChange(cycle: Cycle, { base, head }: Ends): Promise<string | null> {
  const flags = ["-r", "-z", "--raw", "--no-renames", "--ignore-submodules=none"];
  const { ok, bytes, stderr } = await tryInCheckout(["diff-tree", ...flags, base, head, "--"]);
  if (!ok) throw gitFailed(stderr);
  // Latin-1 keeps every byte, and a name need not be UTF-8.
  const changed = [...bytes.toString("latin1").matchAll(/:(\d+) \d+ (\w+) \w+ \w+\0([^\0]+)\0/g)].map(
    ([, mode, blob, name = ""]) => ({
      path: Buffer.from(name, "latin1").toString(),
      asOnBase: `${mode} ${blob}\t${name}\0`,
    }),
  );
  const paths = changed.map(({ path }) => path);
  if (!mustFailBefore(cycle, paths)) return null;
  const isTest = matchPaths(cycle.failsBefore);
  const entries = changed.flatMap(({ path, asOnBase }) => (isTest(path) ? [] : asOnBase));
  const env = { GIT_INDEX_FILE: join(variable("RUNNER_TEMP"), "verify-cycles-index") };
  await inCheckout(["read-tree", head], { env });
  await inCheckout(["update-index", "-z", "--index-info"], { env, input: Buffer.from(entries.join(""), "latin1") });
  const tree = await inCheckout(["write-tree"], { env });
  return inCheckout(["commit-tree", "--no-gpg-sign", "-p", base, "-m", "The tests without the change", tree]);
}

/** Only the files that differ between the two are written, so what a set-up step did to any other stays. */
async function move(from: string, to: string): Promise<void> {
  await inCheckout(["read-tree", "--reset", "-u", from, to]);
  await inCheckout(["update-ref", "--no-deref", "HEAD", to]);
}

/** A shell or a test runner reports SIGINT, SIGKILL and SIGTERM of its child, as when memory runs out, with these codes. */
const ENDED = /^(?:ended by a signal|exit code (?:130|137|143))$/;

function judge(end: CycleEnd): Before {
  if (end.result === "passed") return { outcome: "passed" };
  // Commands that were ended have not said that they fail.
  if (end.result === "timed-out" || ENDED.test(end.detail)) return { outcome: "unknown", how: end.detail };
  // The change brought the script, so no test ran.
  if (end.result === "script-not-found") return { outcome: "unknown", how: `${end.detail} was not found` };
  return { outcome: "failed", ...describeFailure(end) };
}

/** Undefined if the change is not held to the label. */
export async function runWithoutChange(
  cycle: Cycle,
  ends: Ends | null,
  run: (ends: Ends) => Promise<CycleEnd>,
): Promise<Before | undefined> {
  if (!ends) return { outcome: "unknown", how: "the base could not be fetched" };
  try {
    const without = await commitWithoutChange(cycle, ends);
    if (!without) return undefined;
    try {
      await move(ends.head, without);
      return judge(await run({ base: ends.base, head: without }));
    } finally {
      // For the workflow's later steps.
      await move(without, ends.head);
    }
  } catch (error) {
    return { outcome: "unknown", how: messageOf(error) };
  }
}
