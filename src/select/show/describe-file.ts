import { decode } from "../../base/decode.ts";
import { Doubt } from "../../base/problem.ts";
import { type ChangedFile, changedPaths, type Version } from "../../change/change.ts";
import { changedNames } from "./changed-names.ts";
import { encodingRemarks, isBinary, isMinified, saysGenerated, visible } from "./contents.ts";
import { mayBeBundled, type SortedFile } from "./file-kind.ts";
import { compare } from "./hunks.ts";
import { summariseLockfile } from "./lockfile.ts";

/** A built file whose diff is no longer than this is shown like any other. */
const MAX_BUILT_CHARS = 3000;
const SUBMODULE = "160000";
const MODES: Record<string, string> = {
  100644: "plain file",
  100755: "executable",
  120000: "link",
  160000: "submodule",
};

export interface Description {
  /** Hunks and notes. */
  full: string[];
  /** For a change that would not fit otherwise: less context, and no text of a deleted or built file. */
  tight: string[];
  /** With the whole of each short function that a hunk is in. */
  wide?: string[];
  /** The definitions that it changes. */
  names?: string[];
}

export const showPath = (path: string): string => (/^[\w./@+-]+$/.test(path) ? path : visible(JSON.stringify(path)));

export function headingOf({ path, oldPath, before, after }: ChangedFile): string {
  const modes = [...new Set([before, after].flatMap((version) => (version ? (MODES[version.mode] ?? []) : [])))];
  const mode = modes.join() === "plain file" ? "" : ` (${modes.join(" -> ")})`;
  if (oldPath !== undefined) return `renamed ${showPath(oldPath)} -> ${showPath(path)}${mode}`;
  if (before && after) return `modified ${showPath(path)}${mode}`;
  return `${after ? "added" : "deleted"} ${showPath(path)}${mode}`;
}

export function blobsNeeded({ kind, before, after }: SortedFile): string[] {
  if (kind === "secret" || kind === "media" || before?.blob === after?.blob) return [];
  return [before, after].flatMap((version) => (version && version.mode !== SUBMODULE ? version.blob : []));
}

const notes = (...lines: string[]): Description => {
  const text = [lines.map((line) => `# ${line}`).join("\n")];
  return { full: text, tight: text };
};

export function describeFile(file: SortedFile, blobs: Map<string, Uint8Array>): Description {
  if (file.before?.blob === file.after?.blob) return notes("The contents are the same.");
  if (file.kind === "secret") return notes("May hold secrets. Contents NOT SHOWN.");
  if (file.kind === "media") return notes("Binary. Contents NOT SHOWN.");
  if (blobsNeeded(file).some((id) => !blobs.has(id))) {
    if (!file.after) return notes("The whole file is gone. Contents NOT SHOWN.");
    if (file.kind === "bundle") return notes("A built file. Contents NOT SHOWN.");
    throw new Doubt(
      `${visible(file.path)} is too large, or could not be read, so the model cannot be shown the whole change.`,
      "If the file is not large, try again.",
    );
  }

  const bytesOf = (version: Version | null) =>
    version?.mode === SUBMODULE ? Buffer.from(`Submodule at ${version.blob}\n`) : version && blobs.get(version.blob);
  const [before, after] = [bytesOf(file.before), bytesOf(file.after)];
  if ((!before || isBinary(file.oldPath ?? file.path, before)) && (!after || isBinary(file.path, after))) {
    return notes(`Binary, ${before?.length ?? 0} -> ${after?.length ?? 0} bytes. Contents NOT SHOWN.`);
  }
  return describeText(file, before ? decode(before) : "", after ? decode(after) : "", encodingRemarks(before, after));
}

function describeText(file: SortedFile, before: string, after: string, remarks: string[]): Description {
  if (file.kind === "lockfile") return notes("A lockfile, summarised:", ...summariseLockfile(file.path, before, after));

  const [old, now] = [splitLines(before), splitLines(after)];
  const { edits, hunks } = compare(old.lines, now.lines);
  if (before && after && old.ending !== now.ending) remarks.push(`# Line ends: ${old.ending} -> ${now.ending}.`);
  if (before && after && before !== after && before.replace(/\s+/g, "") === after.replace(/\s+/g, ""))
    remarks.push("# Only white space differs.");
  const full = [...remarks, ...hunks(3)];
  if (full.length === 0) return notes(before || after ? "Only the encoding differs." : "The file is empty.");

  const summary = (what: string) =>
    notes(`${what}, ${before.length} -> ${after.length} characters. Contents NOT SHOWN.`);
  if (isBuilt(file, before, after)) {
    const isLong = full.reduce((sum, hunk) => sum + hunk.length, 0) > MAX_BUILT_CHARS;
    return { ...summary("A built file"), ...(!isLong && { full }) };
  }
  const isCode = file.kind === "source" || file.kind === "test";
  const names = isCode ? changedNames(file.oldPath ?? file.path, old.lines, now.lines, edits) : [];
  if (!file.after) return { ...summary("The whole file is gone"), full, names };
  const wide = file.kind === "source" && file.before ? [...remarks, ...hunks(3, true)] : full;
  return { full, tight: [...remarks, ...hunks(0)], wide, names };
}

/** Only what the file was before the change can vouch for it. Failing that, it must be named as built and be minified. */
function isBuilt(file: SortedFile, before: string, after: string): boolean {
  const namedAsBuilt = file.kind === "built" || file.kind === "bundle";
  const allSides = (test: (text: string) => boolean) => [before, after].every((text) => text === "" || test(text));
  if (before !== "" && (namedAsBuilt || allSides(saysGenerated))) return true;
  const couldBe = namedAsBuilt || file.kind === "vendored" || changedPaths([file]).every(mayBeBundled);
  return couldBe && allSides(isMinified);
}

/** Line ends that a whole file shares are said once. Mixed ones stay on their lines, where they show. */
function splitLines(text: string): { lines: string[]; ending: string } {
  const crlf = text.includes("\r\n") && !/(?<!\r)\n/.test(text);
  const lines = text.split(crlf ? "\r\n" : "\n");
  const closed = lines.at(-1) === "";
  if (closed) lines.pop();
  return { lines, ending: `${crlf ? "CRLF" : "LF"}${closed ? "" : " (none after the last line)"}` };
}
