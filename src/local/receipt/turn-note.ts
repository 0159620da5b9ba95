import { readdirSync } from "node:fs";
import { attempt } from "../../base/attempt.ts";
import { DAY } from "../../base/duration.ts";
import { readState, statePath, writeState } from "../../base/state-folder.ts";

export const TURNS_FOLDER = "turns";

/** Where HEAD stood at a moment. It is null before the first commit. */
export interface Mark {
  head: string | null;
  /** The newest line of its reflog, where git keeps one. */
  logged?: string;
  at: number;
}

/** A working tree as one agent's session found it at the start of a turn, or left it at the end. */
export interface TurnNote extends Mark {
  version: 1;
  /** The id of its snapshot. */
  tree: string;
  /** The checksum of the index from which that was made. */
  staged?: string;
  /** From `digestRules`. A worktree that was made during the turn has none. */
  ruleFiles?: Record<string, string>;
  open: boolean;
  /** The start of an earlier turn, from which the agent was let go unverified. */
  owed?: Mark;
}

/** A session that was killed leaves its turn open, and must not speak for the tree for ever. */
export const isRecent = ({ at }: Mark): boolean => Date.now() - at < DAY;

const isMark = (mark: Partial<Mark>) =>
  typeof mark.at === "number" && (mark.head === null || /^[0-9a-f]+$/.test(mark.head ?? ""));

export function readNote(root: string, session: string): TurnNote | undefined {
  const note = readState(root, `${TURNS_FOLDER}/${session}.json`) as TurnNote | null | undefined;
  const isWhole = note?.version === 1 && typeof note.tree === "string" && isMark(note) && isMark(note.owed ?? note);
  return isWhole && isRecent(note) ? note : undefined;
}

/** A tree without a note is judged by its receipt alone, which checks more. */
export const writeNote = (root: string, session: string, note: TurnNote): void =>
  attempt(() => writeState(root, `${TURNS_FOLDER}/${session}.json`, note));

/** Those of every session. */
export const readNotes = (root: string): TurnNote[] =>
  (attempt(() => readdirSync(statePath(root, TURNS_FOLDER))) ?? [])
    .filter((name) => name.endsWith(".json"))
    .flatMap((name) => readNote(root, name.slice(0, -".json".length)) ?? []);
