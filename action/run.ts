// The untrusted mode. Its job has no secrets, and all that the gate takes from it is the job's conclusion.

import { randomUUID } from "node:crypto";
import { endGroup, info, setOutput, startGroup } from "@actions/core";
import { UserError } from "../src/base/problem.ts";
import { safeLine } from "../src/base/terminal-text.ts";
import { endResult } from "../src/gate/requirements/result.ts";
import { batched } from "../src/github/api/graphql.ts";
import { remoteTree } from "../src/github/read/remote-tree.ts";
import { resultLine } from "../src/render/job-log.ts";
import { failureCode, OPEN_CODES } from "../src/render/sentences/verdict-code.ts";
import type { Cycle } from "../src/rules/cycles/cycle.ts";
import { runCycle } from "../src/run/run-cycle.ts";
import { connectFromInputs, input, variable } from "./context.ts";

/** From the trusted commit, never from the checkout. */
async function readCycle(id: string, commit: string): Promise<Cycle> {
  const github = await connectFromInputs();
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

export async function run(): Promise<void> {
  const cycle = await readCycle(input("cycle"), input("rules"));
  for (const command of cycle.run) info(safeLine(`$ ${command}`));
  // Both streams go to stdout, so that none of the output can arrive after commands are obeyed again.
  const onOutput = (text: string) => new Promise<void>((resolve) => process.stdout.write(text, () => resolve()));
  const end = await asText(() => runCycle(cycle, { cwd: variable("GITHUB_WORKSPACE"), onOutput }));
  const { result, detail } = end;
  setOutput("verdict", result === "passed" ? OPEN_CODES.success : failureCode(cycle.id, endResult(end)));
  if (result === "passed") return info(safeLine(`Cycle ${cycle.id} passed.`));

  startGroup("For the summary comment");
  info(resultLine(end));
  endGroup();
  if (result === "script-not-found")
    throw new UserError(`${detail} was not found.`, "Create it or, if the target branch has it, update this branch.");
  throw new UserError(`Cycle ${cycle.id} did not pass: ${detail}.`, "Its output is above.");
}
