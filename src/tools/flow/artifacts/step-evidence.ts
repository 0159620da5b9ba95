import { STEP, stepFolder } from "./layout.ts";
import type { PlanStep } from "./plan-steps.ts";
import type { Artifact, ArtifactReader } from "./read-artifacts.ts";

export interface RoundFiles {
  number: number;
  service?: Artifact;
  /** Written by `flow run`: what git says changed, and what the required checks gave. */
  checks?: Artifact;
  critic?: Artifact;
}

export interface StepEvidence {
  step: PlanStep;
  /** Where its rounds are, or will be. */
  folder: string;
  tracker: Artifact | undefined;
  /** Oldest first. */
  rounds: RoundFiles[];
}

const ROUND_FILE = /^cycle-(\d{1,6})-(service|checks|critic)\.md$/;

function toRounds(files: Map<string, Artifact>): RoundFiles[] {
  const rounds = new Map<number, RoundFiles>();
  for (const [name, artifact] of files) {
    const [, digits, part] = ROUND_FILE.exec(name) ?? [];
    const number = Number(digits);
    if (part) rounds.set(number, { ...rounds.get(number), number, [part]: artifact });
  }
  return [...rounds.values()].sort((a, b) => a.number - b.number);
}

/** A step's rounds are in the run's folder for it or, failing that, among the loose rounds. */
export async function readStepEvidence(
  reader: ArtifactReader,
  run: string | null,
  step: PlanStep,
): Promise<StepEvidence> {
  const read = async (folder: string) => {
    const files = await reader.read(folder, (name) => name === STEP || ROUND_FILE.test(name));
    return { step, folder, tracker: files.get(STEP), rounds: toRounds(files) };
  };
  const own = await read(stepFolder(run, step.id));
  if (run === null || own.rounds.length > 0) return own;
  const loose = await read(stepFolder(null, step.id));
  return loose.rounds.length > 0 ? { ...loose, tracker: own.tracker ?? loose.tracker } : own;
}
