import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { digest } from "../../../base/digest.ts";
import type { Assignment } from "../advice/assignment.ts";
import {
  acceptedFolder,
  LOOSE_ROUNDS,
  PLAN,
  ROOT_ARTIFACTS,
  RUN_FILE,
  referencesFolder,
  STEP,
  stepsFolder,
  TASK,
} from "../artifacts/layout.ts";
import { type FlowPhase, noLaterThan } from "../gates/outcome.ts";
import { moveArtifact, readArtifact, writeArtifact } from "../workspace/artifact-files.ts";
import type { PendingTurn } from "../workspace/run-state.ts";
import { type Driver, remember } from "./driver.ts";

function filesBelow(root: string, folder: string): string[] {
  if (!existsSync(join(root, folder))) return [];
  const names = readdirSync(join(root, folder), { recursive: true, encoding: "utf8" });
  return names.map((name) => `${folder}/${name.replaceAll("\\", "/")}`);
}

/** A digest of each artifact that an agent must leave alone while it writes `output`. */
function otherArtifacts({ root, run }: Driver, phase: FlowPhase, output: string): Record<string, string> {
  const rounds = [stepsFolder(run), LOOSE_ROUNDS].flatMap((folder) => filesBelow(root, folder));
  const paths = [
    ...ROOT_ARTIFACTS.filter((name) => name !== STEP || phase !== "implementation"),
    RUN_FILE,
    ...filesBelow(root, acceptedFolder(run)),
    ...rounds.filter((path) => /\/cycle-\d+-(service|checks|critic)\.md$/.test(path)),
  ];
  return Object.fromEntries(
    paths.filter((path) => path !== output).map((path) => [path, digest(readArtifact(root, path))]),
  );
}

export function beginTurn(driver: Driver, { phase, output }: Assignment): void {
  const before = readArtifact(driver.root, output);
  remember(driver, { pending: { phase, output, before, others: otherArtifacts(driver, phase, output) } });
}

/** What an agent wrote before it failed or was cut off may look whole, so it is kept aside and never judged. */
function setOutputAside({ root, run }: Driver, output: string, before: string | null): void {
  if (readArtifact(root, output) === before) return;
  moveArtifact(root, output, `${referencesFolder(run)}/unfinished-${Date.now()}-${output.split("/").at(-1)}`);
  if (before !== null) writeArtifact(root, output, before);
}

/** An agent may write its round in the other folder that rounds are kept in. */
function collectLooseRound({ root, run }: Driver, { output, others }: PendingTurn): void {
  const loose = output.replace(stepsFolder(run), LOOSE_ROUNDS);
  if (loose !== output && !(loose in others)) moveArtifact(root, loose, output);
}

/** Ends the pending turn, if there is one. Any other artifact that changed during it fails the gate. */
export function endTurn(driver: Driver, { finished }: { finished: boolean }): void {
  const { pending } = driver.state;
  if (!pending) return;
  const { phase, output, before, others } = pending;
  collectLooseRound(driver, pending);
  if (!finished) setOutputAside(driver, output, before);

  const now = otherArtifacts(driver, phase, output);
  const touched = Object.keys({ ...others, ...now }).filter((path) => others[path] !== now[path]);
  const earliest = touched.includes(TASK) ? "task" : touched.includes(PLAN) ? "plan" : "implementation";
  const message = `This was changed outside its own phase, while ${output} was being written. Restart the run.`;
  const problems = touched.map((file) => ({ file, line: 1, message }));
  const violation = touched.length > 0 ? { phase, from: noLaterThan(earliest, phase), problems } : null;
  remember(driver, { pending: null, violation });
}
