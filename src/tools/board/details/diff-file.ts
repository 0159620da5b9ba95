import { applyPatch, type StructuredPatchHunk, structuredPatch } from "diff";
import { decode } from "../../../base/decode.ts";
import { SECOND } from "../../../base/duration.ts";
import type { Comparison, Ends, Version } from "../../../change/version.ts";
import { encodingRemarks, isBinary } from "../../../select/show/contents.ts";
import type { Diff } from "./details.ts";
import { drawHunks } from "./draw-hunks.ts";

type Blobs = Map<string, Uint8Array>;

const SUBMODULE = "160000";
const KINDS: Record<string, string> = {
  "100644": "a plain file",
  "100755": "executable",
  "120000": "a link",
  [SUBMODULE]: "a submodule",
};
const CONFLICT = "The target branch changed the same lines meanwhile, so this also shows its changes to the file.";

const versionsOf = ({ before, after, earlier }: Comparison) =>
  [before, after, earlier?.before, earlier?.after].flatMap((version) => version ?? []);

export const blobsOf = (comparison: Comparison): string[] =>
  versionsOf(comparison).flatMap(({ mode, blob }) => (mode === SUBMODULE ? [] : blob));

function textOf(version: Version | null, blobs: Blobs): string {
  if (!version) return "";
  return version.mode === SUBMODULE ? `Commit ${version.blob}\n` : decode(blobs.get(version.blob) ?? new Uint8Array());
}

const patchOf = (before: string, after: string, options: { context: number; maxEditLength?: number }) =>
  structuredPatch("", "", before, after, "", "", { ...options, timeout: SECOND });

/** The earlier change, made again on the newer base. Null if it does not fit there. */
function replayed(earlier: Ends, base: string, blobs: Blobs): string | null {
  for (const context of [3, 1]) {
    const patch = patchOf(textOf(earlier.before, blobs), textOf(earlier.after, blobs), { context });
    const text = patch && applyPatch(base, patch, { autoConvertLineEndings: false });
    if (typeof text === "string") return text;
  }
  return null;
}

function describeMode({ before, after }: Ends): string | null {
  const was = before?.mode ?? "100644";
  return after && after.mode !== was ? `It is now ${KINDS[after.mode] ?? after.mode}.` : null;
}

function modeRemarks({ earlier, ...ends }: Comparison): string[] {
  if (earlier && describeMode(earlier) === describeMode(ends)) return [];
  const remark = describeMode(earlier ? { before: earlier.after, after: ends.after } : ends);
  return remark ? [remark] : [];
}

/** For a file so thoroughly rewritten that matching its lines would take too long. */
function wholesale(before: string, after: string): StructuredPatchHunk[] {
  const signed = (sign: string, text: string) => (text.match(/[^\n]*\n|[^\n]+/g) ?? []).map((line) => sign + line);
  const lines = [...signed("-", before), ...signed("+", after)].map((line) => line.replace(/\n$/, ""));
  const oldLines = lines.filter((line) => line.startsWith("-")).length;
  return [{ oldStart: 1, oldLines, newStart: 1, newLines: lines.length - oldLines, lines }];
}

const unshown = (...remarks: string[]): Diff => ({ added: 0, removed: 0, html: null, remarks });

/** Null if its blobs are not all there, or it has more than `mostLines`. */
export function diffFile(comparison: Comparison, blobs: Blobs, mostLines: number): Diff | null {
  const { path, before, after, earlier } = comparison;
  const remarks = modeRemarks(comparison);
  if (!earlier && before?.blob === after?.blob) return unshown(...remarks);
  const contents = blobsOf(comparison).map((id) => blobs.get(id));
  if (contents.some((bytes) => bytes && isBinary(path, bytes))) return unshown(...remarks, "It is not text.");
  if (contents.includes(undefined)) return null;

  let old = textOf(before, blobs);
  if (earlier) {
    const rebased = replayed(earlier, old, blobs);
    if (rebased === null) remarks.push(CONFLICT);
    old = rebased ?? textOf(earlier.after, blobs);
  }
  const texts = [old, textOf(after, blobs)];
  // Line ends are spelt out only where they differ.
  const isCrlf = texts.every((text) => !/(?<!\r)\n/.test(text));
  const [from = "", to = ""] = texts.map((text) => (isCrlf ? text.replaceAll("\r\n", "\n") : text));
  const hunks = patchOf(from, to, { context: 3, maxEditLength: mostLines })?.hunks ?? wholesale(from, to);
  const lines = hunks.flatMap((hunk) => hunk.lines);
  if (lines.length > mostLines) return null;

  const [oldBytes, newBytes] = [earlier ? earlier.after : before, after].map((end) => end && blobs.get(end.blob));
  remarks.push(...encodingRemarks(oldBytes, newBytes).map((remark) => remark.replace("# ", "")));
  const count = (sign: string) => lines.filter((line) => line.startsWith(sign)).length;
  return { added: count("+"), removed: count("-"), html: lines.length > 0 ? drawHunks(hunks) : null, remarks };
}
