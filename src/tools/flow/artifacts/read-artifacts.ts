import { attempt } from "../../../base/attempt.ts";
import { decodeText, withoutColours } from "../../../base/decode.ts";
import type { Problem } from "../../../base/problem.ts";
import type { Entry, Tree } from "../../../change/tree.ts";
import { BOUNDARIES, type Boundary } from "../../../rules/config/flow-settings.ts";
import { AGENT_STATE, isRunId, ROUND_FILE, type RoundPart, RUN_FILE, RUNS, STEP, stepFolder } from "./layout.ts";
import { at } from "./outline.ts";
import type { PlanStep } from "./plan-steps.ts";

const MAX_ARTIFACT_BYTES = 256 * 1024;
const MAX_TOTAL_BYTES = 4 * 1024 * 1024;
const MAX_ARTIFACTS = 2000;
/** Fences and comments take the markdown parser far longer than any other text. */
const MAX_FENCES = 5000;

/** One that could not be read has no text, and a problem that says why. */
export type Artifact = { file: string; text: string; problem: Problem | null };

type ArtifactReader = ReturnType<typeof artifactReader>;

/** Reads within fixed bounds, since on a pull request the artifacts are anyone's. */
export function artifactReader(tree: Tree) {
  const total = { bytes: 0, files: 0, fences: 0 };

  /** Its text, or else why it cannot be read. */
  async function textOf(file: string, { kind, size }: Entry): Promise<{ text: string } | string> {
    if (kind !== "file") return `This is a ${kind}, not a file. Put the artifact itself here.`;
    if (size > MAX_ARTIFACT_BYTES) return "This is larger than 256 KiB. Shorten it, and keep long logs elsewhere.";
    if ((total.bytes += size) > MAX_TOTAL_BYTES || ++total.files > MAX_ARTIFACTS)
      return `The run's artifacts come to more than 4 MiB or ${MAX_ARTIFACTS} files. Split the work into several runs.`;
    const bytes = await tree.read(file);
    if (!bytes) return "This could not be read. Check that it is a readable file.";
    const text = withoutColours(decodeText(bytes));
    total.fences += text.match(/```|~~~|<!--|-->/g)?.length ?? 0;
    if (total.fences > MAX_FENCES) return "The run's artifacts have too many code blocks. Keep logs elsewhere.";
    return text.includes("\0") ? "This is not text. Save it as UTF-8." : { text };
  }

  async function readOne(folder: string, entry: Entry): Promise<[string, Artifact]> {
    const file = folder === "" ? entry.name : `${folder}/${entry.name}`;
    const read = await textOf(file, entry);
    const found = typeof read === "string" ? { text: "", problem: at({ file }, read) } : { ...read, problem: null };
    return [entry.name, { file, ...found }];
  }

  const list = async (folder: string, wanted: (entry: Entry) => boolean) => (await tree.list(folder)).filter(wanted);
  return {
    folders: async (parent: string) => (await list(parent, ({ kind }) => kind === "folder")).map(({ name }) => name),
    /** The files directly in a folder that have a wanted name, by that name. */
    read: async (folder: string, wanted: (name: string) => boolean) =>
      new Map(await Promise.all((await list(folder, ({ name }) => wanted(name))).map((one) => readOne(folder, one)))),
  };
}

export interface FlowRun {
  id: string;
  request: string;
  /** An ISO time. null for a run folder that was written without us. */
  started: string | null;
  restart: { from: Boundary; reason: string; previous: string | null } | null;
}

/** Throws where the text has not even the shape of a run. */
function parseRun(text: string): FlowRun | null {
  const { version, id, request, started, restart } = JSON.parse(text) as FlowRun & { version: unknown };
  const named = version === 1 && typeof id === "string" && isRunId(id) && typeof request === "string";
  const explained = restart === null || (BOUNDARIES.includes(restart.from) && typeof restart.reason === "string");
  return named && typeof started === "string" && explained ? { id, request, started, restart } : null;
}

/** The run that run.json names. Where the artifacts were written without us, the run whose id sorts last. */
export async function currentRun(reader: ArtifactReader): Promise<{ run: FlowRun | null; problem: Problem | null }> {
  const file = (await reader.read(AGENT_STATE, (name) => name === "run.json")).get("run.json");
  if (file) {
    const run = attempt(() => parseRun(file.text)) ?? null;
    const message = "This does not name a run, or a newer verify-cycles wrote it. Restore it, delete it or upgrade.";
    return { run, problem: run ? null : { file: RUN_FILE, line: 1, message } };
  }
  const padded = (id: string) => id.replace(/\d+/g, (digits) => digits.padStart(20, "0"));
  const [id] = (await reader.folders(RUNS)).filter(isRunId).sort((a, b) => (padded(a) < padded(b) ? 1 : -1));
  return { run: id === undefined ? null : { id, request: "", started: null, restart: null }, problem: null };
}

/** We write `checks`, from git and the required checks, and `plan`, which is PLAN.md as its critic was given it. */
export type RoundFiles = { number: number } & Partial<Record<RoundPart, Artifact>>;

export type StepEvidence = Awaited<ReturnType<typeof readStepEvidence>>;

/** Oldest first. */
function toRounds(files: Map<string, Artifact>): RoundFiles[] {
  const rounds = new Map<number, RoundFiles>();
  for (const [name, artifact] of files) {
    const [, digits, part] = ROUND_FILE.exec(name) ?? [];
    const number = Number(digits);
    if (part) rounds.set(number, { ...rounds.get(number), number, [part]: artifact });
  }
  return [...rounds.values()].sort((a, b) => a.number - b.number);
}

/** A step's rounds are, or will be, in the run's folder for it. Failing that, they are among the loose rounds. */
export async function readStepEvidence(reader: ArtifactReader, run: string | null, step: PlanStep) {
  const read = async (folder: string) => {
    const files = await reader.read(folder, (name) => name === STEP || ROUND_FILE.test(name));
    return { step, folder, tracker: files.get(STEP), rounds: toRounds(files) };
  };
  const own = await read(stepFolder(run, step.id));
  if (run === null || own.rounds.length > 0) return own;
  const loose = await read(stepFolder(null, step.id));
  return loose.rounds.length > 0 ? { ...loose, tracker: own.tracker ?? loose.tracker } : own;
}
