// The little that `doctor` reads of a workflow file.
import { parse } from "yaml";
import { decodeText } from "../../base/decode.ts";
import type { Tree } from "../../change/tree.ts";

type Permissions = string | Record<string, string>;

interface Job {
  name?: string;
  "runs-on"?: unknown;
  permissions?: Permissions;
  steps?: { uses?: string; with?: Record<string, unknown> }[];
}

export interface Definition {
  on?: string | string[] | Record<string, { workflows?: string[] } | null>;
  permissions?: Permissions;
  jobs?: Record<string, Job | null>;
}

export const eventsOf = ({ on = {} }: Definition) =>
  typeof on === "string" || Array.isArray(on) ? [on].flat() : Object.keys(on ?? {});
export const stepIn = (job: Job | null, mode: string) => job?.steps?.find((step) => step?.with?.mode === mode);
export const jobIn = ({ jobs }: Definition, mode: string) =>
  Object.values(jobs ?? {}).find((job) => stepIn(job, mode)) ?? undefined;

export async function readDefinition(tree: Tree, path: string): Promise<Definition | null> {
  const bytes = await tree.read(path);
  return bytes && ((parse(decodeText(bytes)) as Definition | null) ?? {});
}
