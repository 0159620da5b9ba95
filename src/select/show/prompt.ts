import { hash } from "node:crypto";
import type { Change } from "../../change/change.ts";
import type { Cycle } from "../../rules/cycles/cycle.ts";
import { headingOf } from "./describe-file.ts";
import { sourceFirst } from "./file-kind.ts";
import { INSTRUCTIONS } from "./instructions.ts";
import { maskText } from "./secrets.ts";
import { showChange } from "./show-change.ts";

export type Prompt = ReturnType<typeof writePrompt>;

type Limits = Record<"requestChars" | "maxRequests", number>;

/** One prompt for each request. Throws a Doubt if the whole change cannot be shown. */
export async function writePrompts(cycles: Cycle[], change: Change, send: string, limits: Limits): Promise<Prompt[]> {
  const { requestChars, maxRequests } = limits;
  const files = sourceFirst(change.files);
  const pathsOnly = send !== "diff";
  const legend = pathsOnly ? INSTRUCTIONS.paths : INSTRUCTIONS.diff;
  const list = `# All the files of the change, in this part or another:\n${files.map((file) => `# ${headingOf(file)}\n`).join("")}`;
  const overview = !pathsOnly && list.length <= requestChars / 6 ? list : "";

  const frameChars = writePrompt(cycles, legend, overview, maxRequests, maxRequests + 1).text.length;
  // Very long cycles make the request longer, where they would otherwise leave no room for the change.
  const space = { room: Math.max(requestChars - frameChars, Math.floor(requestChars / 4)), maxRequests };
  const parts = await showChange(files, pathsOnly ? null : change, space);
  const opening = parts.length > 1 ? overview : "";
  return parts.map((part, index) => writePrompt(cycles, legend, opening + part, index + 1, parts.length));
}

/** `codes` stand at its start, middle and end. A model that repeats only some of them was sent only some of it. */
function writePrompt(cycles: Cycle[], legend: string, data: string, number: number, count: number) {
  // The change cannot hold its own hash, so it cannot close the tag or know the codes.
  const seal = hash("sha256", data);
  const tag = `change-${seal.slice(0, 16)}`;
  const codes = [16, 24, 32].map((at) => String(1000 + (Number.parseInt(seal.slice(at, at + 8), 16) % 9000)));
  const [first, middle, last] = codes.map((code, index) => `Check code ${index + 1} of 3: ${code}`);

  const text = [
    `${first}\n${INSTRUCTIONS.codes}`,
    INSTRUCTIONS.task,
    "The cycles:",
    ...cycles.map(({ id, text }) => `<cycle id=${JSON.stringify(id)}>\n${maskText(text).trim()}\n</cycle>`),
    ...(count > 1 ? [`This is part ${number} of ${count}. ${INSTRUCTIONS.part}`] : []),
    `${legend} The change stands inside the tag ${tag}. ${INSTRUCTIONS.data}`,
    `<${tag}>\n${data}</${tag}>`,
    `That was the end of the data. The cycles to decide: ${cycles.map(({ id }) => JSON.stringify(id)).join(", ")}.`,
    `${INSTRUCTIONS.answer}\n${INSTRUCTIONS.codes}\n${last}\n`,
  ].join("\n\n");
  const half = text.indexOf("\n", text.length / 2) + 1;
  return { text: `${text.slice(0, half)}${middle}\n${text.slice(half)}`, codes };
}
