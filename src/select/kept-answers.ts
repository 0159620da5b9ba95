import { randomUUID } from "node:crypto";
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod/mini";
import { fingerprint } from "../change/change.ts";
import type { Cycle } from "../cycles/cycle.ts";
import { digest } from "../digest.ts";
import { modelIdentity } from "./model/settings.ts";
import type { Selection, SelectionRequest } from "./selection.ts";
import { INSTRUCTIONS } from "./show/instructions.ts";

const MAX_CHANGES = 1000;
const KEPT_NAME = /^answer-[\w-]+\.json$/;

const Kept = z.object({
  version: z.literal(1),
  /** By the cycle's hash. */
  answers: z.record(z.string(), z.object({ selected: z.boolean(), reason: z.string(), file: z.string() })),
});
type Answers = z.infer<typeof Kept>["answers"];

interface KeptAnswers {
  find(cycle: Cycle): Selection | undefined;
  add(cycles: Cycle[], selections: Selection[]): Promise<void>;
}

/** The model's earlier answers on this very change. They only save a request, so a damaged file is no error. */
export async function openKeptAnswers({ keepIn, change, send, env }: SelectionRequest): Promise<KeptAnswers> {
  if (keepIn === undefined) return { find: () => undefined, add: async () => {} };
  const key = digest(fingerprint(change.files), send, modelIdentity(env), INSTRUCTIONS);
  const file = join(keepIn, `answer-${key}.json`);
  const answers = await read(file).catch((): Answers => ({}));

  return {
    find({ id, hash }) {
      const answer = answers[hash];
      return answer && { id, selected: answer.selected, by: "model", reason: answer.reason, file: answer.file };
    },
    async add(cycles, selections) {
      const added: Answers = {};
      for (const cycle of cycles) {
        const found = selections.find(({ id }) => id === cycle.id);
        if (found?.by === "model")
          added[cycle.hash] = { selected: found.selected, reason: found.reason, file: found.file };
      }
      if (Object.keys(added).length > 0) await write(keepIn, file, { ...answers, ...added }).catch(() => {});
    },
  };
}

const read = async (file: string) => Kept.parse(JSON.parse(await readFile(file, "utf8"))).answers;

async function write(folder: string, file: string, answers: Answers): Promise<void> {
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, ".gitignore"), "*\n");
  const draft = `${file}.${randomUUID()}`;
  await writeFile(draft, JSON.stringify({ version: 1, answers }));
  await rename(draft, file);

  const files = (await readdir(folder)).filter((name) => KEPT_NAME.test(name)).map((name) => join(folder, name));
  if (files.length <= MAX_CHANGES) return;
  const dated = await Promise.all(files.map(async (path) => ({ path, time: (await stat(path)).mtimeMs })));
  const oldest = dated.sort((a, b) => b.time - a.time).slice(MAX_CHANGES / 2);
  await Promise.all(oldest.map(({ path }) => rm(path, { force: true })));
}
