import type { Tree } from "./tree.ts";

export interface BaseFile {
  path: string;
  blob: string;
  size: number;
}

/** Takes one blob. It must not hold on to the bytes. */
export type Visit = (blob: string, bytes: Uint8Array) => void;

/** The repository at a change's merge base, as data. Nothing is read until it is asked for. */
export interface BaseFiles {
  commit: string;
  tree: Tree;
  /** Its files, less links and submodules, in any order. Null if there are more than `most`. */
  list(most: number, signal: AbortSignal): Promise<BaseFile[] | null>;
  /** Visits each blob once, in any order, holding few at a time. One that cannot be read is left out. */
  read(files: BaseFile[], visit: Visit, signal: AbortSignal): Promise<void>;
}

export const isPlainFile = (mode: string): boolean => mode.startsWith("100");
