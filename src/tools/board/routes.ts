import { readFile } from "node:fs/promises";
import type { IncomingMessage } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import * as z from "zod/mini";
import { PHASES } from "../../gate/record/record.ts";
import { MOST_AT_ONCE, MOST_REASON } from "./board.ts";
import { describeError } from "./details/board-error.ts";
import type { LiveBoard } from "./live-board.ts";

/** scripts/build.mjs puts them beside the command. */
const FILES = new Map([
  ["GET ", ["index.html", "text/html"]],
  ["GET main.js", ["main.js", "text/javascript"]],
  ["GET main.css", ["main.css", "text/css"]],
  ["GET icon.svg", ["icon.svg", "image/svg+xml"]],
]);

const MOST_BYTES = 1_000_000;

const words = z.string().check(z.trim(), z.maxLength(MOST_REASON));
const objectId = z.string().check(z.regex(/^[0-9a-f]{40,64}$/));
const card = z.object({ number: z.int(), head: z.nullable(objectId) });
const seen = z.extend(card, { terms: z.optional(z.array(z.string())) });
const detailsRequest = z.extend(card, { earlier: z.optional(objectId) });
const tickRequest = z.extend(card, { checklist: z.string(), version: z.string(), item: z.int(), ticked: z.boolean() });
const shownRequest = z.object({ artifact: z.int().check(z.positive()) });
const version = z.nullable(z.object({ mode: z.string(), blob: objectId }));
const ends = z.object({ before: version, after: version });
const diffRequest = z.extend(ends, { path: z.string(), earlier: z.optional(ends) });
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

/** Opened at its own address, a job's picture still gets nothing of the board's origin. */
const AS_PICTURE = {
  "content-security-policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
};

const NOT_A_DECISION = `Nothing was posted. A decision takes at most ${MOST_AT_ONCE} cards, and for a rejection a reason of at most ${MOST_REASON} characters.`;

async function take<T>(
  request: IncomingMessage,
  schema: z.ZodMiniType<T>,
  act: (body: T) => Promise<unknown>,
  otherwise = "The board could not read that request. Reload the page.",
) {
  const fits = Number(request.headers["content-length"]) <= MOST_BYTES;
  const parsed = schema.safeParse(fits ? await json(request).catch(() => null) : null);
  return parsed.success ? data((await act(parsed.data)) ?? null) : refusal(400, otherwise);
}

/** Answers a request that has already shown the secret. `path` is what follows that. */
export async function route(request: IncomingMessage, path: string, board: LiveBoard, refreshMs: number) {
  const name = `${request.method} ${path}`;
  const [file, type] = FILES.get(name) ?? [];
  const number = /^GET checklists\/(\d{1,9})$/.exec(name)?.[1];
  const [, artifact, position] = /^GET shown\/(\d{1,15})\/(\d{1,3})$/.exec(name) ?? [];
  try {
    if (file && type) return reply(type, await readFile(join(import.meta.dirname, "board", file)));
    if (number) return data(await board.checklists(Number(number)));
    if (name === "GET board") return data({ ...(await board.read()), sent: board.sent(), refreshMs });
    if (name === "GET decisions") return data(board.sent());
    if (name === "POST decisions")
      return await take(
        request,
        decisionRequest,
        ({ decision, cards }) => board.decide(decision, cards),
        NOT_A_DECISION,
      );
    if (name === "POST details")
      return await take(request, detailsRequest, ({ number, head, earlier }) => board.details(number, head, earlier));
    if (name === "POST diff") return await take(request, diffRequest, board.diff);
    if (name === "POST ticks") return await take(request, tickRequest, (tick) => board.tick(tick));
    if (name === "POST shown") return await take(request, shownRequest, ({ artifact }) => board.shown.list(artifact));
    const picture = artifact && (await board.shown.picture(Number(artifact), Number(position)));
    if (picture) return { status: 200, headers: { "content-type": picture.type, ...AS_PICTURE }, body: picture.bytes };
    return refusal(404, "There is nothing here.");
  } catch (error) {
    return refusal(502, describeError(error));
  }
}
