// The step in a team's own workflow. It is not trusted, and whatever goes wrong in it, the answer is to skip nothing.

import { setTimeout as sleep } from "node:timers/promises";
import { info, setOutput, warning } from "@actions/core";
import { SECOND } from "../src/base/duration.ts";
import { describeProblem, messageOf } from "../src/base/problem.ts";
import { safeLine } from "../src/base/terminal-text.ts";
import { leftOut } from "../src/gate/left-out.ts";
import { batched } from "../src/github/api/graphql.ts";
import { githubHost } from "../src/github/github-host.ts";
import { readRecord } from "../src/github/read/read-record.ts";
import { remoteTree } from "../src/github/read/remote-tree.ts";
import { TESTED_MERGE } from "../src/render/job-log.ts";
import { sharesJob } from "../src/rules/ci/job.ts";
import { unless } from "../src/sync/host/errors.ts";
import { GATE_WORKFLOW, RUNNER_WORKFLOW } from "../src/tools/init/workflows.ts";
import { connectFromInputs, modelEnv, readEvent } from "./context.ts";

type Skipped = { id: string; reason: string; carriedFrom?: string }[];

interface PullPayload {
  repository: { default_branch: string };
  pull_request: { number: number; head: { sha: string }; base: { ref: string }; stack?: { base: { ref: string } } };
}

/** It holds a runner, and shares the gate's rate limit. So it makes six requests, within 45 seconds. */
const WAITS = [0, 8, 8, 8, 8, 9].map((seconds) => seconds * SECOND);
const MOST_MS = 45 * SECOND;

function nothing(why: string, say = info): Skipped {
  say(safeLine(`Nothing is skipped. ${why}`));
  return [];
}

/** Null if the repository has no gate. */
async function askGate({ repository, pull_request: pull }: PullPayload): Promise<Skipped | null> {
  const deadline = AbortSignal.timeout(MOST_MS);
  const github = await connectFromInputs(deadline);
  const ask = batched(github);
  let cause = "It has no unedited record for this commit and target yet.";
  for (const wait of WAITS) {
    try {
      if (wait > 0) await sleep(wait, undefined, { signal: deadline });
      const [{ head, record }, workflows] = await Promise.all([
        readRecord(ask, pull.number),
        remoteTree(github, ask, repository.default_branch).list(".github/workflows"),
      ]);
      const skipped = record && leftOut(record, pull.head.sha, (pull.stack?.base ?? pull.base).ref);
      const hasGate = workflows.some(({ name }) =>
        [GATE_WORKFLOW, RUNNER_WORKFLOW].includes(`.github/workflows/${name}`),
      );
      if (skipped) return skipped;
      if (!hasGate) return null;
      // The first read may lag behind the push.
      if (wait > 0 && head !== pull.head.sha) return nothing("The pull request has moved on from this commit.");
    } catch (error) {
      if (!deadline.aborted) cause = messageOf(error);
    }
  }
  return nothing(`The gate's selection did not come in time. ${cause}`, warning);
}

/** From the target's cycles, as the gate would. */
async function selectAlone({ pull_request: { number, head } }: PullPayload): Promise<Skipped> {
  const host = githubHost(await connectFromInputs(), { publishes: "status", phaseGates: async () => [] });
  const pull = await host.readPull(number);
  if (pull.head !== head.sha) return nothing("The pull request has moved on from this commit.");
  const { cycles, config, errors, warnings } = await host.readRules(pull.target.commit);
  if (errors[0]) return nothing(describeProblem(errors[0]), warning);
  const isOutsider = async () => ((await unless([403], host.readRole(pull.author.login))) ?? "none") === "none";
  if (pull.fork && (config.forks === "never" || (config.forks === "hold" && (await isOutsider()))))
    return nothing("This fork is held.");

  const change = await host.readChange(await host.readMergeBase(pull.base, pull.head), pull.head, number);
  const { selectCycles } = await import("../src/select/select-cycles.ts");
  const selected = await selectCycles({ cycles, change, send: config.model.send, env: modelEnv() });
  for (const text of [...warnings.map(describeProblem), ...selected.warnings]) warning(safeLine(text));
  const wanted = cycles.filter(({ id }) => selected.selections.some((one) => one.id === id && one.selected));
  const spared = cycles.filter((cycle) => !wanted.includes(cycle) && !sharesJob(cycle, wanted));
  return selected.selections.filter(({ id }) => spared.some((cycle) => cycle.id === id));
}

export async function select(): Promise<void> {
  setOutput("skipped", "[]");
  const { name, payload } = readEvent();
  if (name !== "pull_request") return void nothing(`This run is for \`${name}\`, not for a pull request.`);
  // The gate reads this line to learn which tree a pass of this run is for.
  info(`${TESTED_MERGE} ${process.env.GITHUB_SHA}`);
  const event = payload as unknown as PullPayload;
  const skipped = await askGate(event)
    .then((found) => found ?? selectAlone(event))
    .catch((error: unknown) => nothing(messageOf(error), warning));
  for (const { id, reason, carriedFrom } of skipped)
    info(safeLine(`Cycle ${id} may be skipped: ${carriedFrom ? `It passed on ${carriedFrom}.` : reason}`));
  setOutput("skipped", JSON.stringify(skipped.map(({ id }) => id)));
}
