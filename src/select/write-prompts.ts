import type { Cycle } from "../rules/cycles/cycle.ts";
import { lookUp, NOTHING } from "./look-up/look-up.ts";
import type { SelectionRequest } from "./selection.ts";
import { headingOf } from "./show/describe-file.ts";
import { sourceFirst } from "./show/file-kind.ts";
import { INSTRUCTIONS } from "./show/instructions.ts";
import { startParts } from "./show/parts.ts";
import { writePrompt } from "./show/prompt.ts";
import { type ShownFile, showChange } from "./show/show-change.ts";

type Limits = Record<"requestChars" | "maxRequests", number>;

/** Each of the look-up's three parts may take this much of one request: the users, the scripts and the functions. */
const SHARE = 1 / 12;

const CROWDED_OUT = "The change leaves no room for it.";

/** One prompt for each request, and what the look-up could not give. Throws a Doubt if the whole change cannot be shown. */
export async function writePrompts(cycles: Cycle[], { change, send }: SelectionRequest, limits: Limits) {
  const { requestChars, maxRequests } = limits;
  const sorted = sourceFirst(change.files);
  const pathsOnly = send !== "diff";
  const legend = pathsOnly ? INSTRUCTIONS.paths : INSTRUCTIONS.diff;
  const list = `# All the files of the change, in this part or another:\n${sorted.map((file) => `# ${headingOf(file)}\n`).join("")}`;
  const overview = !pathsOnly && list.length <= requestChars / 6 ? list : "";

  function spaceAfter(opening: string) {
    const frameChars = writePrompt(cycles, legend, opening + overview, maxRequests, maxRequests + 1).text.length;
    // Very long cycles make the request longer, where they would otherwise leave no room for the change.
    return { room: Math.max(requestChars - frameChars, Math.floor(requestChars / 4)), maxRequests };
  }
  const files = await showChange(sorted, pathsOnly ? null : change, spaceAfter(""));

  /** The prompts, or null if they would be too many. */
  function layOut(hunksOf: (file: ShownFile) => string[], { opening, notes, gaps }: typeof NOTHING) {
    const parts = startParts(spaceAfter(opening));
    for (const file of files) parts.add(headingOf(file), [...(notes.get(file.path) ?? []), ...hunksOf(file)]);
    if (parts.overflowed()) return null;
    const texts = parts.texts();
    const start = opening + (texts.length > 1 ? overview : "");
    return { prompts: texts.map((text, at) => writePrompt(cycles, legend, start + text, at + 1, texts.length)), gaps };
  }

  const share = Math.floor(requestChars * SHARE);
  const found = pathsOnly || !change.base ? NOTHING : await lookUp(cycles, files, change.base, share);
  const wide = layOut(widened(files, share), found);
  const usual = layOut(({ full }) => full, found);
  // Whole functions are not worth another request, and nothing that was looked up is worth a fallback.
  if (wide && wide.prompts.length === usual?.prompts.length) return wide;
  const without = { ...NOTHING, gaps: [CROWDED_OUT] };
  const laidOut =
    usual ??
    layOut(({ tight }) => tight, found) ??
    layOut(({ full }) => full, without) ??
    layOut(({ tight }) => tight, without);
  if (!laidOut) throw new Error("A change that fitted no longer does");
  return laidOut;
}

/** Whole functions for the first files, as far as `share` more characters go. */
function widened(files: ShownFile[], share: number): (file: ShownFile) => string[] {
  let left = share;
  const chosen = new Set<ShownFile>();
  for (const file of files) {
    const more = file.wide ? file.wide.join().length - file.full.join().length : 0;
    if (more > left) continue;
    left -= more;
    chosen.add(file);
  }
  return (file) => (chosen.has(file) && file.wide) || file.full;
}
