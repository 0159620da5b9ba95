import { changedPaths, MAX_FILES } from "../change/change.ts";
import type { Cycle } from "../rules/cycles/cycle.ts";
import { matchPaths } from "../rules/globs/match-paths.ts";
import { scriptsOf } from "../rules/scripts/scripts.ts";
import type { Selection, SelectionRequest } from "./selection.ts";

export const TOO_MANY_FILES = `The change has more than ${MAX_FILES} files, which is too large to list.`;

/** What can be decided without a model. Null leaves the cycle to the model. */
export function selectWithoutModel(cycle: Cycle, { change, forced, send }: SelectionRequest): Selection | null {
  const { id } = cycle;
  const select = (by: Selection["by"], reason: string, file = "") => ({ id, selected: true, by, reason, file });
  const skip = (reason: string): Selection => ({ id, selected: false, by: "paths", reason, file: "" });

  if (forced?.includes(id)) return select("forced", "Asked for by a person.");
  if (change.complete && change.files.length === 0) return skip("No files changed.");
  if (cycle.always) return select("always", "It runs on every change.");

  const paths = changedPaths(change.files).sort();
  const hasPaths = cycle.paths.length > 0;
  const match = hasPaths ? paths.find(matchPaths(cycle.paths)) : undefined;
  if (match !== undefined) return select("paths", `${match} matches its paths.`, match);
  const scripts = cycle.run.flatMap(scriptsOf);
  const script = paths.find((path) => scripts.includes(path));
  if (script !== undefined) return select("paths", `${script} is the script that Run: starts.`, script);
  // A job with a path filter of its own would not run for that.
  const jobs = cycle.when !== null || hasPaths ? cycle.jobs.filter(({ filtered }) => !filtered) : [];
  const workflow = jobs.find(({ file }) => paths.includes(file))?.file;
  if (workflow) return select("paths", `${workflow} holds the job that Check: names.`, workflow);
  const uses = jobs.flatMap((job) => job.uses);
  const used = paths.find((path) => uses.some((one) => `${path}/`.startsWith(`${one}/`)));
  if (used) return select("paths", `The job that Check: names uses ${used}.`, used);

  if (cycle.when === null && !hasPaths) return skip("It runs only on its schedule.");
  if (!change.complete) return select("fallback", TOO_MANY_FILES);
  if (cycle.when === null || (send === "nothing" && hasPaths)) return skip("No changed file matches its paths.");
  if (send === "nothing") return select("fallback", "The config says model.send: nothing, and it has no Paths: line.");
  return null;
}
