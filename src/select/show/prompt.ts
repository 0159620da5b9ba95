import { hash } from "node:crypto";
import type { Cycle } from "../../rules/cycles/cycle.ts";
import { INSTRUCTIONS } from "./instructions.ts";
import { maskText } from "./secrets.ts";

export type Prompt = ReturnType<typeof writePrompt>;

/** `codes` stand at its start, middle and end. A model that repeats only some of them was sent only some of it. */
export function writePrompt(cycles: Cycle[], legend: string, data: string, number: number, count: number) {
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
