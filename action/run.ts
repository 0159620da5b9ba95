// The untrusted mode. Its job has no secrets, and all that the gate takes from it is the job's conclusion.

import { randomUUID } from "node:crypto";
import { endGroup, getInput, info, setOutput, startGroup } from "@actions/core";
import { UserError } from "../src/base/problem.ts";
import { safeLine } from "../src/base/terminal-text.ts";
import { tryGit } from "../src/change/git.ts";
import { shortSha } from "../src/gate/pull/pull.ts";
import { endResult } from "../src/gate/requirements/result.ts";
import type { GitHub } from "../src/github/api/client.ts";
import { batched } from "../src/github/api/graphql.ts";
import { remoteTree } from "../src/github/read/remote-tree.ts";
import { resultLine } from "../src/render/job-log.ts";
import { DROPPED_OUTPUT, failureCode, OPEN_CODES } from "../src/render/sentences/results.ts";
import type { Cycle } from "../src/rules/cycles/cycle.ts";
import { type CycleEnd, runCycle } from "../src/run/run-cycle.ts";
import { connectFromInputs, input, readEvent, variable } from "./context.ts";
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
async function wrongCommit(github: GitHub, rules: string): Promise<string | null> {
  const asked = tryGit(variable("GITHUB_WORKSPACE"), ["-c", "safe.directory=*", "rev-parse", "HEAD"]);
  const has = (await asked.catch(() => null))?.stdout.toString().trim();
  if (!has || (has !== process.env.GITHUB_SHA && has !== rules)) return null;
  const wanted = (await commitToTest(github)) ?? has;
  return wanted === has ? null : `the job has commit ${shortSha(has)}, not ${shortSha(wanted)}`;
}

function leaveForSummary(end: CycleEnd): void {
  startGroup("For the summary comment");
  info(resultLine(end));
  endGroup();
}

export async function run(): Promise<void> {
  const [id, rules] = [input("cycle"), getInput("rules")];
  const github = await connectFromInputs();
  const wrong = rules ? await wrongCommit(github, rules) : "the input `rules` is missing";
  if (wrong) {
    const cause = `${wrong}; GitHub may have dropped the output \`head\`${rules ? "" : " or `rules`"}`;
    leaveForSummary({ result: "failed", detail: cause, tail: DROPPED_OUTPUT, ms: 0 });
    throw new UserError(`Nothing was tested: ${cause}.`, DROPPED_OUTPUT);
  }
  const cycle = await readCycle(github, id, rules);
  for (const command of cycle.run) info(safeLine(`$ ${command}`));
  // Both streams go to stdout, so that none of the output can arrive after commands are obeyed again.
  const onOutput = (text: string) => new Promise<void>((resolve) => process.stdout.write(text, () => resolve()));
  const end = await asText(() => runCycle(cycle, { cwd: variable("GITHUB_WORKSPACE"), onOutput }));
  const { result, detail } = end;
  setOutput("verdict", result === "passed" ? OPEN_CODES.success : failureCode(cycle.id, endResult(end)));
  if (result === "passed") return info(safeLine(`Cycle ${cycle.id} passed.`));

  leaveForSummary(end);
  if (result === "script-not-found")
    throw new UserError(`${detail} was not found.`, "Create it or, if the target branch has it, update this branch.");
  throw new UserError(`Cycle ${cycle.id} did not pass: ${detail}.`, "Its output is above.");
}
