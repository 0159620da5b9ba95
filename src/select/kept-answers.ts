import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { attempt } from "../base/attempt.ts";
import { digest } from "../base/digest.ts";
import { readState, statePath, writeState } from "../base/state-folder.ts";
import { fingerprint } from "../change/change.ts";
import type { Cycle } from "../rules/cycles/cycle.ts";
import { readModel } from "./model/settings.ts";
import type { Selection, SelectionRequest } from "./selection.ts";
import { INSTRUCTIONS } from "./show/instructions.ts";

const FOLDER = "answers";
const MAX_CHANGES = 1000;
const KEPT_NAME = /^answer-[\w-]+\.json$/;

const Kept = z.object({
  version: z.literal(1),
  /** By `keyOf` the cycle. */
  answers: z.record(z.string(), z.object({ selected: z.boolean(), reason: z.string(), file: z.string() })),
});

/** The model was shown the steps of its jobs too, which are no part of its text. */
const keyOf = ({ hash, jobs }: Cycle) =>
  digest(
    hash,
    jobs.map(({ steps }) => steps),
  );

/** The model's earlier answers on this very change. They only save a request, so a damaged file is no error. */
export function openKeptAnswers(root: string, { change, send, env }: SelectionRequest) {
  // The model's key is no part of what an answer is kept under. The merge base is, since the look-up reads there.
  const { command, baseUrl, name } = readModel(env);
  const key = digest(
    fingerprint(change.files),
    send === "diff" && change.base?.commit,
    send,
    [command ?? baseUrl, name],
    INSTRUCTIONS,
  );
  const file = join(FOLDER, `answer-${key}.json`);
  const kept = Kept.safeParse(readState(root, file)).data ?? { version: 1, answers: {} };

  return {
    find(cycle: Cycle): Selection | undefined {
      const { id } = cycle;
      const answer = kept.answers[keyOf(cycle)];
      return answer && { id, selected: answer.selected, by: "model", reason: answer.reason, file: answer.file };
    },
    /** Takes one selection for each cycle, in the same order. */
    add(cycles: Cycle[], selections: Selection[]): void {
      if (!selections.some(({ by }) => by === "model")) return;
      for (const [index, { by, selected, reason, file }] of selections.entries()) {
        const cycle = cycles[index];
        if (cycle && by === "model") kept.answers[keyOf(cycle)] = { selected, reason, file };
      }
      // In a read-only tree the model is asked again.
      attempt(() => writeState(root, file, kept));
      attempt(() => forgetOldest(statePath(root, FOLDER)));
    },
  };
}

function forgetOldest(folder: string): void {
  const names = readdirSync(folder).filter((name) => KEPT_NAME.test(name));
  if (names.length <= MAX_CHANGES) return;
  const dated = names.map((name) => ({ name, time: statSync(join(folder, name)).mtimeMs }));
  const oldest = dated.sort((a, b) => b.time - a.time).slice(MAX_CHANGES / 2);
  for (const { name } of oldest) rmSync(join(folder, name), { force: true });
}
