import type { Problem } from "../../../base/problem.ts";
import { BOUNDARIES, type Boundary } from "../../../rules/config/flow-settings.ts";
import { AGENT_STATE, isRunId, RUN_FILE, RUNS } from "./layout.ts";
import type { ArtifactReader } from "./read-artifacts.ts";

export interface FlowRun {
  id: string;
  request: string;
  /** An ISO time. null for a run folder that was written without us. */
  started: string | null;
  restart: { from: Boundary; reason: string; previous: string | null } | null;
}

export const serializeRun = (run: FlowRun): string => `${JSON.stringify({ version: 1, ...run }, null, 2)}\n`;

function parseRun(text: string): FlowRun | null {
  try {
    const { version, id, request, started, restart } = JSON.parse(text) as FlowRun & { version: unknown };
    const named = version === 1 && typeof id === "string" && isRunId(id) && typeof request === "string";
    const explained = restart === null || (BOUNDARIES.includes(restart.from) && typeof restart.reason === "string");
    return named && typeof started === "string" && explained ? { id, request, started, restart } : null;
  } catch {
    return null;
  }
}

/** The run that run.json names. Where the artifacts were written without us, the run whose id sorts last. */
export async function currentRun(reader: ArtifactReader): Promise<{ run: FlowRun | null; problem: Problem | null }> {
  const [files, ids] = await Promise.all([
    reader.read(AGENT_STATE, (name) => name === "run.json"),
    reader.folders(RUNS),
  ]);
  const file = files.get("run.json");
  if (file) {
    const run = parseRun(file.text);
    const message = "This does not name a run, or a newer verify-cycles wrote it. Restore it, delete it or upgrade.";
    return { run, problem: run ? null : { file: RUN_FILE, line: 1, message } };
  }
  const padded = (id: string) => id.replace(/\d+/g, (digits) => digits.padStart(20, "0"));
  const [id] = ids.filter(isRunId).sort((a, b) => (padded(a) < padded(b) ? 1 : -1));
  return { run: id === undefined ? null : { id, request: "", started: null, restart: null }, problem: null };
}
