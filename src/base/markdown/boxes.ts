import { type Box, boxesOf } from "./box-lines.ts";
import { readLines } from "./lines.ts";

/** Every `- [ ]` item outside fences and comments. */
export const findBoxes = (text: string): Box[] => boxesOf(readLines(text).lines);
