import { APIConnectionError, APIError, OpenAI } from "openai";
import * as z from "zod/mini";
import { SECOND } from "../../base/duration.ts";
import { Doubt, messageOf } from "../../base/problem.ts";
import { answerSchema } from "./answer.ts";
import { MAX_REPLY, type Model, quote, type Reply, timedOut, tooLong } from "./model.ts";
import { type Env, readModel } from "./settings.ts";

const tokens = z.catch(z.number(), 0);
const Choice = z.object({
  finish_reason: z.nullish(z.string()),
  message: z.object({
    content: z.nullish(z.union([z.string(), z.array(z.object({ text: z.optional(z.string()) }))])),
    refusal: z.nullish(z.string()),
  }),
});
const Completion = z.object({
  choices: z.tuple([Choice], z.unknown()),
  usage: z.nullish(z.object({ prompt_tokens: tokens, completion_tokens: tokens })),
});

/** Chat Completions with only the fields that every compatible server takes. One time limit covers all requests. */
export function endpointModel(env: Env, timeoutMs: number): Model {
  const { key, baseUrl, name } = readModel(env);
  if (!/^https?:\/\//i.test(baseUrl) || !URL.canParse(baseUrl)) {
    throw new Doubt("OPENAI_BASE_URL is not a web address.", "Write it like http://localhost:11434/v1.");
  }
  const fetch = fetchUntil(Date.now() + timeoutMs);
  // The SDK's log would go to standard output, where --json allows nothing else.
  const client = new OpenAI({ apiKey: key, baseURL: baseUrl, timeout: timeoutMs, logLevel: "off", fetch });
  const signal = AbortSignal.timeout(timeoutMs);

  async function send(prompt: string, ids: string[]): Promise<unknown> {
    const plain = { model: name, messages: [{ role: "user" as const, content: prompt }] };
    const json_schema = { name: "selection", strict: true, schema: answerSchema(ids) };
    const strict = { ...plain, response_format: { type: "json_schema" as const, json_schema } };
    return client.chat.completions.create(strict, { signal }).catch((error: unknown) => {
      // Some servers and models take no schema. The prompt repeats the shape for them.
      if (!(error instanceof APIError) || (error.status !== 400 && error.status !== 422)) throw error;
      return client.chat.completions.create(plain, { signal });
    });
  }

  return (prompt, ids) =>
    send(prompt, ids).then(readCompletion, (error: unknown) => {
      throw signal.aborted ? timedOut(timeoutMs) : explain(error, env);
    });
}

/** The SDK waits as long as a server asks. Past our deadline that would only turn a rate limit into a timeout. */
const fetchUntil =
  (deadline: number): typeof fetch =>
  async (address, request) => {
    const response = await fetch(address, request);
    const headers = new Headers(response.headers);
    if (Date.now() + Number(headers.get("retry-after")) * SECOND > deadline) headers.set("x-should-retry", "false");
    // Small local servers may not say that they send JSON, and the SDK would then leave it unparsed.
    if (response.ok) headers.set("content-type", "application/json");
    let size = 0;
    const upToMaxReply = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, reader) {
        size += chunk.length;
        if (size > MAX_REPLY) throw tooLong(CHECK_ADDRESS);
        reader.enqueue(chunk);
      },
    });
    return new Response(response.body?.pipeThrough(upToMaxReply), { status: response.status, headers });
  };

function readCompletion(completion: unknown): Reply {
  const { data } = Completion.safeParse(completion);
  if (!data) throw notACompletion();
  const [{ message, finish_reason }] = data.choices;
  if (message.refusal || finish_reason === "content_filter") {
    throw new Doubt("The model refused to answer.", "If that repeats, use another model.");
  }
  if (finish_reason === "length") {
    throw new Doubt("The model's answer was cut off.", `Allow longer answers on the server. ${MAKE_IT_FIT}`);
  }
  const { content } = message;
  return {
    text: Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : (content ?? ""),
    inputTokens: data.usage?.prompt_tokens ?? 0,
    outputTokens: data.usage?.completion_tokens ?? 0,
  };
}

const CHECK_ADDRESS = "Check OPENAI_BASE_URL, which usually ends in /v1.";
const notACompletion = () => new Doubt("The model's server did not reply with a chat completion.", CHECK_ADDRESS);
const MAKE_IT_FIT = "If its context is too small, raise that or lower VERIFY_CYCLES_MODEL_REQUEST_CHARS.";
const REMEDIES: Record<number, string> = {
  400: `Check VERIFY_CYCLES_MODEL. ${MAKE_IT_FIT}`,
  401: "Check OPENAI_API_KEY.",
  403: "Check that OPENAI_API_KEY may use this model.",
  404: "Check VERIFY_CYCLES_MODEL and OPENAI_BASE_URL.",
  410: "Check VERIFY_CYCLES_MODEL and OPENAI_BASE_URL.",
  413: "Lower VERIFY_CYCLES_MODEL_REQUEST_CHARS.",
  429: "Check the account's quota and rate limit, then try again.",
};

function explain(error: unknown, env: Env): Doubt {
  if (error instanceof Doubt) return error;
  if (error instanceof APIConnectionError) return new Doubt("The model's server could not be reached.", CHECK_ADDRESS);
  if (error instanceof SyntaxError) return notACompletion();
  const said = quote(messageOf(error), env);
  const status: unknown = error instanceof APIError ? error.status : undefined;
  if (typeof status !== "number") return new Doubt(`The request to the model failed: ${said}.`, CHECK_ADDRESS);
  return new Doubt(`The model's server answered ${said}.`, REMEDIES[status] ?? "Try again later.");
}
