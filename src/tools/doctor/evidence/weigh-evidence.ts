// One function for each assumption that evidence can settle. Undefined means that nothing seen bears on it.

import { HOUR, MINUTE } from "../../../base/duration.ts";
import { CHECK_NAME } from "../../../gate/pull/check-names.ts";
import { isOurs } from "../../../gate/pull/markers.ts";
import { timeOf, toActor } from "../../../github/api/nodes.ts";
import { ACTIONS_APP, sourcesOf } from "../checks/required.ts";
import type { Evidence } from "./read-evidence.ts";

export type Seen = { holds: boolean; evidence: string } | undefined;

const ACTIONS = "github-actions[bot]";
const confirmed = (evidence: string): Seen => ({ holds: true, evidence });
const refuted = (evidence: string): Seen => ({ holds: false, evidence });

/** One case against outweighs any number for. */
const overall = (cases: Seen[]): Seen => cases.find((one) => one?.holds === false) ?? cases.find(Boolean);

export const namesEditor = ({ pulls }: Evidence): Seen =>
  overall(
    pulls.map(({ number, summary, comments, identity }) => {
      if (!summary.lastEditedAt) return undefined;
      if (summary.editor)
        return toActor(summary.editor).login === identity
          ? confirmed(`The summary of #${number} names ${identity} as its editor.`)
          : undefined;
      const { first, last } = comments.nodes.find(({ id }) => id === summary.id) ?? {};
      return [first, last].some((end) => end?.nodes.some(({ editor }) => editor))
        ? confirmed(`The summary of #${number} has no editor, but its history names the bot.`)
        : refuted(`The summary of #${number} was edited, and neither it nor its history says by whom.`);
    }),
  );

/** The follow-up runs every five minutes until it switches itself off, so a long gap means that it was off. */
export function resumesSchedule({ followUps }: Evidence): Seen {
  const runs = followUps.filter(({ event }) => event === "schedule");
  const resumed = runs.find(
    (run, n) => runs[n + 1] && timeOf(run.created_at) - timeOf(runs[n + 1]?.created_at) > 3 * HOUR,
  );
  return resumed && confirmed(`The follow-up sweep ran again after hours without a run: ${resumed.html_url}`);
}

export function policyUnblocks({ runs, isPrivate }: Evidence): Seen {
  const run = runs.find(({ event, conclusion }) => event === "pull_request_target" && conclusion === "success");
  return !isPrivate && run ? confirmed(`It started ${run.html_url}`) : undefined;
}

export function satisfiesPin({ pulls, required, main }: Evidence): Seen {
  if (!sourcesOf(required, CHECK_NAME).includes(ACTIONS_APP)) return undefined;
  const pull = pulls.find(({ baseRefName, mergeStateStatus, commits, identity }) => {
    const status = commits.nodes[0]?.commit.status?.contexts.find(({ context }) => context === CHECK_NAME);
    const canMerge = ["CLEAN", "UNSTABLE", "HAS_HOOKS"].includes(mergeStateStatus);
    return identity === ACTIONS && baseRefName === main && status?.state === "SUCCESS" && canMerge;
  });
  return pull && confirmed(`GitHub would merge #${pull.number}, whose required status is the gate's.`);
}

export function checksOutFork({ pulls, runs }: Evidence): Seen {
  const isDispatched = (id: number) => runs.some((run) => run.id === id && run.event === "workflow_dispatch");
  const pull = pulls.find(
    ({ isCrossRepository, record }) =>
      isCrossRepository && record?.runs.some(({ state, run }) => state === "passed" && isDispatched(run)),
  );
  return pull && confirmed(`A cycle passed on #${pull.number}, from a fork, in a dispatched run.`);
}

/** A rerun of all jobs plans anew, so only a name without its key is a name that was lost. */
export function keepsJobNames({ rerunJobs }: Evidence): Seen {
  const [before = [], after = []] = [true, false].map((isFirst) =>
    rerunJobs.filter(
      ({ run_attempt = 1, name, conclusion }) =>
        (run_attempt === 1) === isFirst && name.startsWith("cycle") && conclusion !== "skipped",
    ),
  );
  const lost = after.find(({ name }) => !/^cycle [^\s$]+ \S/.test(name));
  if (lost) return refuted(`A job of a re-run is named "${lost.name}": ${lost.html_url}`);
  const kept = after.find(({ name }) => before.some((job) => job.name === name));
  return kept && confirmed(`A job of a re-run has the name that it had: ${kept.html_url}`);
}

/** Only the newest checklist says anything, since the rule may be younger than the others. */
export function knowsOfThreads({ pulls, allowsThreads, main }: Evidence): Seen {
  const checklists = pulls
    .filter(({ baseRefName }) => !allowsThreads && baseRefName === main)
    .flatMap(({ number, identity, conversation, reviewThreads, record }) => [
      ...conversation
        .filter((comment) => record && isOurs(comment, identity, "checklist"))
        .map(({ createdAt }) => ({
          at: createdAt,
          seen: confirmed(`The checklist of #${number} is in the conversation.`),
        })),
      ...reviewThreads.nodes
        .flatMap(({ comments }) => comments.nodes)
        .filter(
          ({ author, body }) => toActor(author).login === identity && body.startsWith("<!-- verify-cycles:checklist"),
        )
        .map(({ createdAt }) => ({
          at: timeOf(createdAt),
          seen: refuted(
            `The checklist of #${number} is a thread, which ${main} requires to be resolved. Is the rule newer?`,
          ),
        })),
    ]);
  return checklists.sort((a, b) => b.at - a.at)[0]?.seen;
}

export const reactsToReview = ({ pulls }: Evidence): Seen =>
  overall(
    pulls.map(({ number, identity, reviews }) => {
      const reactors = reviews.nodes
        .flatMap(({ reactionGroups }) => reactionGroups ?? [])
        .flatMap(({ reactors }) => reactors.nodes);
      const hasOurs = reactors.some((reactor) => "login" in reactor && `${reactor.login}[bot]` === ACTIONS);
      return identity === ACTIONS && hasOurs ? confirmed(`A review of #${number} has the gate's reaction.`) : undefined;
    }),
  );

/** GitHub does not say which run started another, so this goes by the time. */
export const hearsDoorbell =
  (conclusion: string) =>
  ({ runs, rings }: Evidence): Seen => {
    const times = runs.map(({ created_at }) => timeOf(created_at));
    const heard = runs.filter(({ event }) => event === "workflow_run").map(({ created_at }) => timeOf(created_at));
    const ring = rings.find((run) => run.conclusion === conclusion && timeOf(run.created_at) > Math.min(...times));
    if (!ring) return undefined;
    const [started, ended] = [timeOf(ring.created_at), timeOf(ring.updated_at) + 5 * MINUTE];
    if (heard.some((at) => at >= started && at <= ended))
      return confirmed(`A run of the gate followed ${ring.html_url}`);
    return times.some((at) => at > ended) ? refuted(`No run of the gate followed ${ring.html_url}`) : undefined;
  };

export const worksOnGheCom = ({ setup, host, pulls: [pull] }: Evidence): Seen =>
  setup.app && host.endsWith(".ghe.com") ? confirmed(`The App wrote the summary of #${pull?.number}.`) : undefined;

export function startsCopy({ setup, pulls }: Evidence): Seen {
  const pull = pulls.find(({ record }) => record?.runs.some(({ merge }) => merge === "made"));
  return setup.usesCopy && pull ? confirmed(`Its merge step ran for #${pull.number}.`) : undefined;
}

export const modelIsInTime = ({ pulls }: Evidence): Seen =>
  overall(
    pulls.map(({ number, record }) => {
      if (record?.selectionWarnings.some((warning) => warning.includes("The model timed out")))
        return refuted(`The model timed out on #${number}.`);
      const hasAnswered = record?.selections.some(({ by }) => by === "model");
      return hasAnswered ? confirmed(`It selected the cycles of #${number}.`) : undefined;
    }),
  );
