// A repository's CI: each job that pull requests can start, and the cycles that name it.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../../../base/attempt.ts";
import { decodeText } from "../../../base/decode.ts";
import { git } from "../../../change/git.ts";
import { diskTree } from "../../../change/local-trees.ts";
import { namedRepository } from "../../../github/user/remotes.ts";
import type { Cycle } from "../../../rules/cycles/cycle.ts";
import { loadRules } from "../../../rules/load-rules.ts";
import { findDefaultBranch } from "../set-up.ts";
import { type Finding, survey } from "./survey.ts";
import { readWorkflows, textAt } from "./workflow.ts";

export type Ci = Awaited<ReturnType<typeof readCi>>;

export async function readCi(root: string) {
  const [{ workflows, unreadable }, { cycles }, tracked, defaultBranch, name] = await Promise.all([
    readWorkflows(root),
    loadRules(diskTree(root)),
    git(root, ["ls-files", "-z"]),
    findDefaultBranch(root),
    namedRepository(root),
  ]);
  const text = (file: string) => attempt(() => decodeText(readFileSync(join(root, file)))) ?? "";
  const repository = { files: tracked.split("\0"), text, defaultBranch, name };
  const findings = workflows.flatMap((workflow) => survey(workflow, workflows, repository));
  return { workflows, unreadable, cycles, findings, repository };
}

export const cyclesNaming = ({ workflow, job }: Finding, cycles: Cycle[]): Cycle[] =>
  cycles.filter(({ jobs }) => jobs.some(({ file, id }) => file === workflow.file && id === job.id));

const INSTALLS = /\b(?:install|ci|sync|download|update|corepack)\b|^(?:#|yarn$|$)/;
const spelling = (command: string) => command.replace(/^(npm|pnpm|yarn) run /, "$1 ").replace(/^python3/, "python");

/** The jobs that check something, and that no cycle names or repeats. */
export function uncovered({ findings, cycles }: Ci) {
  const repeated = new Set(cycles.flatMap(({ run }) => run).map(spelling));
  const isRepeated = ({ job }: Finding) => {
    const lines = job.steps.flatMap((step) => textAt(step, "run").split("\n")).map((line) => spelling(line.trim()));
    return lines.some((line) => repeated.has(line)) && lines.every((line) => repeated.has(line) || INSTALLS.test(line));
  };
  return findings
    .filter((finding) => finding.wanted || !finding.checksNothing)
    .filter((finding) => cyclesNaming(finding, cycles).length === 0 && !isRepeated(finding))
    .map(({ workflow, job }) => ({ file: workflow.file, job: job.id }));
}
