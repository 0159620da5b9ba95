import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { digest } from "../base/digest.ts";
import { readState, statePath, writeState } from "../base/state-folder.ts";
import { fingerprint } from "../change/change.ts";
import type { Cycle } from "../rules/cycles/cycle.ts";
import { modelIdentity } from "./model/settings.ts";
import type { Selection, SelectionRequest } from "./selection.ts";
import { INSTRUCTIONS } from "./show/instructions.ts";

const FOLDER = "answers";
const MAX_CHANGES = 1000;
const KEPT_NAME = /^answer-[\w-]+\.json$/;

const Kept = z.object({
  version: z.literal(1),
  /** By the cycle's hash. */
  answers: z.record(z.string(), z.object({ selected: z.boolean(), reason: z.string(), file: z.string() })),
});
type Kept = z.infer<typeof Kept>;

interface KeptAnswers {
  find(cycle: Cycle): Selection | undefined;
  add(cycles: Cycle[], selections: Selection[]): void;
}

/** The model's earlier answers on this very change. They only save a request, so a damaged file is no error. */
export function openKeptAnswers({ keepIn, change, send, env }: SelectionRequest): KeptAnswers {
  if (keepIn === undefined) return { find: () => undefined, add: () => {} };
  const key = digest(fingerprint(change.files), send, modelIdentity(env), INSTRUCTIONS);
  const file = join(FOLDER, `answer-${key}.json`);
  const answers = Kept.safeParse(readState(keepIn, file)).data?.answers ?? {};

  return {
    find({ id, hash }) {
      const answer = answers[hash];
      return answer && { id, selected: answer.selected, by: "model", reason: answer.reason, file: answer.file };
    },
    add(cycles, selections) {
      const added: Kept["answers"] = {};
      for (const cycle of cycles) {
        const found = selections.find(({ id }) => id === cycle.id);
        if (found?.by === "model")
          added[cycle.hash] = { selected: found.selected, reason: found.reason, file: found.file };
      }
      if (Object.keys(added).length > 0) keep(keepIn, file, { version: 1, answers: { ...answers, ...added } });
    },
  };
}

function keep(root: string, file: string, kept: Kept): void {
  try {
    writeState(root, file, kept);
    forgetOldest(statePath(root, FOLDER));
  } catch {
    // In a read-only tree the model is asked again.
  }
}

function forgetOldest(folder: string): void {
  const names = readdirSync(folder).filter((name) => KEPT_NAME.test(name));
  if (names.length <= MAX_CHANGES) return;
  const dated = names.map((name) => ({ name, time: statSync(join(folder, name)).mtimeMs }));
  const oldest = dated.sort((a, b) => b.time - a.time).slice(MAX_CHANGES / 2);
  for (const { name } of oldest) rmSync(join(folder, name), { force: true });
}
