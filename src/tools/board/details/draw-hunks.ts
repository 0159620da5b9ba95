import type { StructuredPatchHunk } from "diff";
import { html } from "diff2html";
import { type DiffBlock, type DiffLine, LineType } from "diff2html/lib-esm/types.js";
import { visible } from "../../../select/show/contents.ts";
import type { Html } from "./details.ts";

function blockOf({ oldStart, oldLines, newStart, newLines, lines }: StructuredPatchHunk): DiffBlock {
  let [oldNumber, newNumber] = [oldStart, newStart];
  const drawn: DiffLine[] = [];
  for (const line of lines) {
    const [content, last] = [visible(line), drawn.at(-1)];
    if (line.startsWith("\\") && last) last.noNewline = content;
    else if (line.startsWith("+"))
      drawn.push({ content, type: LineType.INSERT, oldNumber: undefined, newNumber: newNumber++ });
    else if (line.startsWith("-"))
      drawn.push({ content, type: LineType.DELETE, oldNumber: oldNumber++, newNumber: undefined });
    else drawn.push({ content, type: LineType.CONTEXT, oldNumber: oldNumber++, newNumber: newNumber++ });
  }
  const header = `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`;
  return { oldStartLine: oldStart, newStartLine: newStart, header, lines: drawn };
}

/** The viewer is given lines and not a patch, in which a file's own text could pass for a header. */
export function drawHunks(hunks: StructuredPatchHunk[]): Html {
  const unnamed = { oldName: "", newName: "", language: "", addedLines: 0, deletedLines: 0 };
  const file = { ...unnamed, isCombined: false, isGitDiff: true, blocks: hunks.map(blockOf) };
  const rawTemplates = { "generic-file-path": "" };
  return html([file], { drawFileList: false, wrapLines: true, maxLineLengthHighlight: 300, rawTemplates });
}
