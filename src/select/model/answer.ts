import * as z from "zod/mini";
import { attempt } from "../../base/attempt.ts";
import { Doubt } from "../../base/problem.ts";
import { clip } from "../../base/text.ts";

const MAX_REASON = 300;
const DECISIONS = ["run", "skip", "unsure"] as const;

export const oneLine = (text: string): string => clip(text.replace(/[\s\p{Cc}]+/gu, " ").trim(), MAX_REASON);

const Choice = z.object({
  id: z.string(),
  file: z.catch(z.string(), ""),
  reason: z.catch(z.string().check(z.overwrite(oneLine)), ""),
  decision: z.pipe(z.string().check(z.trim(), z.toLowerCase()), z.enum(DECISIONS)),
});
export type Choice = z.infer<typeof Choice>;

const Answer = z.object({ cycles: z.array(Choice), codes: z.optional(z.unknown()) });

/** For servers that hold a model to a schema. The reason comes before the decision, so that it can inform it. */
export function answerSchema(ids: string[]): Record<string, unknown> {
  const text = { type: "string" };
  const object = (properties: object) => ({
    type: "object",
    properties,
    required: Object.keys(properties),
    additionalProperties: false,
  });
  const oneOf = (values: readonly string[]) => ({ ...text, enum: values });
  const choice = object({ id: oneOf(ids), file: text, reason: text, decision: oneOf(DECISIONS) });
  return object({ cycles: { type: "array", minItems: 1, items: choice }, codes: text });
}

/**
 * Reads the JSON wherever it stands in the reply. A reply can hold several answers, as when it quotes one that the
 * diff planted. All of them count, so a quoted skip cannot outvote the model's own "run".
 */
export function readAnswer(reply: string, known: string[]): { cycles: Choice[]; codes: string } {
  const invalid = (fault: string) =>
    new Doubt(`The model's answer was invalid: ${fault}.`, "If that repeats, use a more capable model.");
  const objects = findObjects(reply.replace(/^\s*<think>[^]*?<\/think>/, ""));
  if (objects.length === 0) throw invalid("it was not the JSON that was asked for");

  const { data: answers } = z.array(Answer).safeParse(objects);
  if (!answers) throw invalid("it did not say run, skip or unsure for each cycle");
  const cycles = answers.flatMap((answer) => answer.cycles);
  if (cycles.some(({ id }) => !known.includes(id))) throw invalid("it named an unknown cycle");
  return { cycles, codes: answers.map(({ codes }) => JSON.stringify(codes ?? "")).join(" ") };
}

/** Every outermost JSON object that has "cycles". */
function findObjects(text: string): unknown[] {
  const found: unknown[] = [];
  const opening = /\{\s*"/g;
  // Braces that never close, or that nest deeply, have the same text read again and again.
  let left = 10 * text.length + 100_000;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const start = match.index;
    const end = closingBrace(text, start);
    left -= (end === -1 ? text.length : end) - start + 50;
    if (left < 0) return [];
    const value = end === -1 ? null : attempt(() => JSON.parse(text.slice(start, end + 1)) as object);
    if (value && "cycles" in value) {
      found.push(value);
      opening.lastIndex = end;
    } else if (/^\{\s*"(cycles|codes)"/.test(text.slice(start, start + 80))) {
      // An answer that breaks off spoils the reply: it may have been the real one.
      return [];
    }
  }
  return found;
}

function closingBrace(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const char = text[at];
    if (inString && char === "\\") at++;
    else if (char === '"') inString = !inString;
    else if (!inString && char === "{") depth++;
    else if (!inString && char === "}" && --depth === 0) return at;
  }
  return -1;
}
