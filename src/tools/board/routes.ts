import { readFile } from "node:fs/promises";
import type { IncomingMessage } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import * as z from "zod/mini";
import { messageOf } from "../../base/problem.ts";
import { PHASES } from "../../gate/record/record.ts";
import { MOST_AT_ONCE, MOST_REASON } from "./board.ts";
import type { LiveBoard } from "./live-board.ts";

/** scripts/build.mjs puts them beside the command. */
const FILES = new Map([
  ["GET ", ["index.html", "text/html"]],
  ["GET main.js", ["main.js", "text/javascript"]],
  ["GET main.css", ["main.css", "text/css"]],
  ["GET icon.svg", ["icon.svg", "image/svg+xml"]],
]);

const MOST_BYTES = 64_000;

const words = z.string().check(z.trim(), z.maxLength(MOST_REASON));
const seen = z.object({ number: z.int(), head: z.nullable(z.string().check(z.regex(/^[0-9a-f]{40,64}$/))) });
const decisionRequest = z.object({
  decision: z.union([
    z.object({ kind: z.literal("approve"), note: words }),
    z.object({ kind: z.literal("reject"), reason: words.check(z.minLength(1)), from: z.enum(PHASES) }),
  ]),
  cards: z.array(seen).check(z.maxLength(MOST_AT_ONCE)),
});

const reply = (type: string, body: string | Buffer) => ({
  status: 200,
  headers: { "content-type": `${type}; charset=utf-8` },
  body,
});
const data = (value: unknown) => reply("application/json", JSON.stringify(value));
export const refusal = (status: number, error: string) => ({ ...data({ error }), status });

async function decide(request: IncomingMessage, board: LiveBoard) {
  const fits = Number(request.headers["content-length"]) <= MOST_BYTES;
  const parsed = decisionRequest.safeParse(fits ? await json(request).catch(() => null) : null);
  if (parsed.success) return data(await board.decide(parsed.data.decision, parsed.data.cards));
  const limits = `at most ${MOST_AT_ONCE} cards, and for a rejection a reason of at most ${MOST_REASON} characters`;
  return refusal(400, `Nothing was posted. A decision takes ${limits}.`);
}

/** Answers a request that has already shown the secret. `path` is what follows that. */
export async function route(request: IncomingMessage, path: string, board: LiveBoard, refreshMs: number) {
  const name = `${request.method} ${path}`;
  const [file, type] = FILES.get(name) ?? [];
  const number = /^GET checklists\/(\d{1,9})$/.exec(name)?.[1];
  try {
    if (file && type) return reply(type, await readFile(join(import.meta.dirname, "board", file)));
    if (number) return data(await board.checklists(Number(number)));
    if (name === "GET board") return data({ board: await board.read(), refreshMs });
    if (name === "POST decisions") return await decide(request, board);
    return refusal(404, "There is nothing here.");
  } catch (error) {
    return refusal(502, messageOf(error));
  }
}
