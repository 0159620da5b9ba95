// The untrusted mode. Its job has no secrets, and all that the gate takes from it is the conclusion of the job
// and of its steps.

import { randomUUID } from "node:crypto";
import { error, getInput, info, setOutput, warning } from "@actions/core";
import { messageOf, UserError } from "../src/base/problem.ts";
import { safeLine } from "../src/base/terminal-text.ts";
import { shortSha } from "../src/gate/pull/pull.ts";
import type { Before } from "../src/gate/record/record.ts";
import { endResult } from "../src/gate/requirements/result.ts";
import type { GitHub } from "../src/github/api/client.ts";
import { batched } from "../src/github/api/graphql.ts";
import { remoteTree } from "../src/github/read/remote-tree.ts";
import { resultLine } from "../src/render/job-log.ts";
import { describeBefore, describeNotes } from "../src/render/sentences/evidence.ts";
import { DROPPED_OUTPUT, describeFlaky, failureCode, OPEN_CODES } from "../src/render/sentences/results.ts";
import { type Cycle, leavesEvidence } from "../src/rules/cycles/cycle.ts";
import type { Ends } from "../src/run/change-variables.ts";
import { type CycleEnd, runCycle } from "../src/run/run-cycle.ts";
import { commitInput, connectFromInputs, input, leaveForSummary, readEvent, variable } from "./context.ts";
import { runWithoutChange } from "./fails-before.ts";
import { checkedOut, fetchMergeBase } from "./history.ts";
import { watchShown } from "./show.ts";
import { findSubject } from "./subject.ts";

/** From the trusted commit, never from the checkout. */
async function readCycle(github: GitHub, id: string, commit: string): Promise<Cycle> {
  const { cycles } = await remoteTree(github, batched(github), commit).readRules();
  const cycle = cycles.find((cycle) => cycle.id === id && cycle.run.length > 0);
  if (cycle) return cycle;
  throw new UserError(
    `There is no cycle "${id}" with a command at commit ${commit}.`,
    "Take `cycle` and `rules` from the outputs of `plan`.",
  );
}

/** The runner obeys commands anywhere in a log, unless they are stopped with a word that the output cannot know. */
async function asText<T>(work: () => Promise<T>): Promise<T> {
  const word = randomUUID();
  info(`::stop-commands::${word}`);
  try {
    return await work();
  } finally {
    info(`\n::${word}::`);
  }
}

/** The commit that this run's event is about. Null where that is the default branch, or the event is not the gate's. */
async function commitToTest({ api, repo }: GitHub): Promise<string | null> {
  const { name, payload } = readEvent();
  if (payload.inputs?.head) return payload.inputs.head;
  const subject = findSubject(name, payload);
  if (subject?.kind !== "pull") return subject?.kind === "group" ? subject.group.commit : null;
  return (await api.rest.git.getRef({ ...repo, ref: `pull/${subject.number}/head` })).data.object.sha;
}

/**
 * A checkout that is given no commit takes the workflow's own, which would pass in the pull request's name. Any commit
 * but that and the target's is let be: the head may have moved on since, or a step may have merged the target in.
 */
async function wrongCommit(github: GitHub, rules: string, has: string | null): Promise<string | null> {
  if (!has || (has !== process.env.GITHUB_SHA && has !== rules)) return null;
  const wanted = (await commitToTest(github)) ?? has;
  return wanted === has ? null : `the job has commit ${shortSha(has)}, not ${shortSha(wanted)}`;
}

/**
 * Without `base`, the rules' commit stands in for the target: it is the target's tip, the branch under a merge group,
 * and a loop's own commit. A cycle that asks nothing about the change must still run if this fails.
 */
async function findEnds(target: string, head: string | null): Promise<Ends | null> {
  try {
    const base = head && (await fetchMergeBase(target, head));
    if (head && base) return { base, head };
    throw new Error(head ? "The checkout shares no commit with the target." : "The workspace is not a git repository.");
  } catch (cause) {
    warning(
      safeLine(`A command that uses VERIFY_BASE, VERIFY_HEAD or VERIFY_CHANGED_FILES will fail. ${messageOf(cause)}`),
    );
    return null;
  }
}

/** GitHub shows ten errors for a step, and the last is the step's own. */
function annotate({ failures = [], notes }: CycleEnd): void {
  for (const { name, file, line, message } of failures.slice(0, 9))
    error(message || "This test failed.", { title: name, file: file ?? undefined, startLine: line ?? undefined });
  for (const note of describeNotes(notes)) warning(safeLine(note));
}

/** Only a pull request's job has a `base`. A merge group's members have each been held to it, and a loop has no change. */
async function prove(
  cycle: Cycle,
  ends: Ends | null,
  runOn: (ends: Ends) => Promise<CycleEnd>,
): Promise<Before | undefined> {
  if (cycle.failsBefore.length === 0 || !commitInput("base")) return undefined;
  const before = await runWithoutChange(cycle, ends, (without) => {
    info("Running the commands again, with all but the tests as on the base. They should fail.");
    return runOn(without);
  });
  info(
    before
      ? safeLine(`Cycle ${cycle.id} passed, ${describeBefore(before)}.`)
      : "This change is not held to Fails-before.",
  );
  return before;
}

export async function run(): Promise<void> {
  const [id, rules] = [input("cycle"), getInput("rules")];
  const [github, has] = await Promise.all([connectFromInputs(), checkedOut()]);
  const wrong = rules ? await wrongCommit(github, rules, has) : "the input `rules` is missing";
  if (wrong) {
    const cause = `${wrong}; GitHub may have dropped the output \`head\`${rules ? "" : " or `rules`"}`;
    leaveForSummary(resultLine({ result: "failed", detail: cause, tail: DROPPED_OUTPUT, ms: 0 }));
    throw new UserError(`Nothing was tested: ${cause}.`, DROPPED_OUTPUT);
  }
  const cycle = await readCycle(github, id, rules);
  const ends = await findEnds(commitInput("base") || rules, has);
  for (const command of cycle.run) info(safeLine(`$ ${command}`));
  // Both streams go to stdout, so that none of the output can arrive after commands are obeyed again.
  const onOutput = (text: string) => new Promise<void>((resolve) => process.stdout.write(text, () => resolve()));
  const cwd = variable("GITHUB_WORKSPACE");
  const runOn = (ends: Ends | null) => asText(() => runCycle(cycle, { cwd, ends, onOutput }));
  const keepShown = watchShown(cwd, cycle);
  const ran = await runOn(ends);
  const { shown, notes } = keepShown();
  const end = { ...ran, notes: [...(ran.notes ?? []), ...notes] };
  const { result, detail, flaky } = end;
  const before = result === "passed" ? await prove(cycle, ends, runOn) : undefined;
  annotate(end);
  // Always, and last, so that it replaces whatever the commands may have written in its place.
  setOutput("before", before?.outcome ?? "");
  setOutput("verdict", result === "passed" ? OPEN_CODES.success : failureCode(cycle.id, endResult(end)));
  // The last such line in a log that is read must be ours.
  if (result !== "passed" || cycle.retries > 0 || leavesEvidence(cycle))
    leaveForSummary(resultLine(end, { shown, before }));
  if (flaky) return warning(safeLine(`Cycle ${cycle.id} passed, ${describeFlaky(flaky)}.`));
  if (result === "passed") return info(safeLine(`Cycle ${cycle.id} passed.`));

  if (result === "script-not-found")
    throw new UserError(`${detail} was not found.`, "Create it or, if the target branch has it, update this branch.");
  throw new UserError(`Cycle ${cycle.id} did not pass: ${detail}.`, "Its output is above.");
}
