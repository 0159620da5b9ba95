import { remembered } from "../../base/remembered.ts";
import { betweenChanges } from "../../change/between-changes.ts";
import { type Change, changedPaths, fingerprint, MAX_FILES } from "../../change/change.ts";
import type { Since } from "../../gate/carry-over.ts";
import type { Pull } from "../../gate/pull/pull.ts";
import { judgingFiles } from "../../gate/state/facts.ts";
import type { Rules } from "../../rules/load-rules.ts";
import { changedScripts } from "../../rules/scripts/changed-scripts.ts";
import type { Selection } from "../../select/selection.ts";
import type { Door } from "../host/door.ts";
import { unless } from "../host/errors.ts";
import type { Host } from "../host/host.ts";

interface Now {
  pull: Pull;
  rules: Rules;
  mergeBase: string;
  change: Change;
}

/** A change, and the two commits that its files are read from. */
type Step = { change: Change; before: string; after: string };

/** The author's work since a commit and, for a pass, what the base brought into the tested tree. Null if in doubt. */
async function readSteps(from: Since["from"], host: Host, now: Now): Promise<Step[] | null> {
  const mergeBase = await host.readMergeBase("signed" in from ? now.pull.base : from.base, from.head);
  const earlier = await host.readChange(mergeBase, from.head);
  const own = { change: await betweenChanges(earlier, now.change), before: from.head, after: now.pull.head };
  if ("signed" in from) return fingerprint(earlier.files) === from.signed ? [own] : null;

  const { tested, head, base } = from;
  const given = Array.isArray(tested) ? await Promise.all(tested.map((job) => host.readTestedBase(job, head))) : null;
  const [before, ...others] = new Set(given ?? [tested === "head" ? mergeBase : base]);
  const after = tested === "head" ? now.mergeBase : now.pull.base;
  if (!before || others.length > 0) return null;
  return before === after ? [own] : [own, { change: await host.readChange(before, after), before, after }];
}

/** For each question, the ids that selection skips. All are asked side by side, so they take one round of requests. */
export function skippedSince(questions: Since[], host: Host, select: NonNullable<Door["select"]>, now: Now) {
  const readChange = remembered((range: string) => host.readChange(...(range.split(" ") as [string, string])));
  const once = { ...host, readChange: (before: string, after: string) => readChange(`${before} ${after}`) };

  async function answer({ from, cycles }: Since): Promise<string[]> {
    // GitHub may have lost a commit that was pushed over.
    const steps = await unless([404, 422], readSteps(from, once, now));
    const files = steps?.flatMap(({ change }) => change.files).sort((a, b) => (a.path < b.path ? -1 : 1)) ?? [];
    const paths = changedPaths(files);
    // What a merge makes of a file that both sides changed is not known here.
    const isWhole = files.length <= MAX_FILES && new Set(paths).size === paths.length;
    if (!steps?.[0] || !isWhole || steps.some(({ change }) => !change.complete)) return [];
    if (judgingFiles(paths, now.rules).length > 0) return [];

    const untouched = [];
    for (const cycle of cycles) {
      const commands = { ...cycle, run: [...cycle.run, ...cycle.jobs.flatMap((job) => job.steps)] };
      const scripts = steps.map(({ change, before, after }) =>
        changedScripts([commands], changedPaths(change.files), { before: host.tree(before), after: host.tree(after) }),
      );
      if ((await Promise.all(scripts)).flat().length === 0) untouched.push(cycle);
    }
    const change = { ...steps[0].change, files };
    const { selections, warnings } = await select({ cycles: untouched, change, send: now.rules.config.model.send });
    // A warning says that the model did not see all that it should have.
    const isSure = ({ by }: Selection) => by !== "model" || warnings.length === 0;
    return selections.filter((one) => !one.selected && isSure(one)).map(({ id }) => id);
  }
  return Promise.all(questions.map(answer));
}
