import { findBlocks } from "./blocks.ts";
import { type Block, type Line, splitLines } from "./split-lines.ts";

export type { Line };

export interface Document {
  lines: Line[];
  /** A fence or comment that is never closed, and so hides the rest. */
  unclosed?: Block;
}

export function readLines(text: string): Document {
  const blocks = findBlocks(text);
  return { lines: splitLines(text, blocks), unclosed: blocks.find(({ closed }) => !closed) };
}
