import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

type Said = "run" | "skip" | "unsure" | { decision: string; reason?: string; file?: string };
/** What the stand-in says of one cycle. Null leaves the cycle out of the answer. */
export type Decide = (id: string, prompt: string) => Said | null;

/** A number is an HTTP status. */
export type Fault = number | "hang" | "prose" | "empty-list" | "unknown-id" | "cut-off" | "refusal" | "no-schema";

export const MODEL_KEY = "stand-in-key-0123456789";

/**
 * A stand-in for an OpenAI-compatible server, on loopback. It judges nothing: `decide` does.
 * Give `env` to the product, assign `decide`, `fault` or `cut` at any time, and `close()` it at the end.
 */
export async function startModel(decide: Decide = () => "run") {
  const server = createServer(async (request, response) => {
    const body = await json(request);
    const prompt = body.messages.map(({ content }) => content).join("\n");
    const ids = [...prompt.matchAll(/^<cycle id=(".*")>$/gm)].map(([, id]) => JSON.parse(id));
    model.requests.push({ url: request.url, headers: request.headers, body, prompt, ids });

    const fault = typeof model.fault === "function" ? model.fault(prompt) : model.fault;
    if (fault === "hang") return;
    const [status, reply] = respond(request, body, ids, model.cut(prompt), fault);
    response.writeHead(status, { "content-type": "application/json", "retry-after-ms": "1" });
    response.end(JSON.stringify(reply));
  });

  function respond(request, body, ids, prompt, fault) {
    const refuse = (status, message) => [status, { error: { message } }];
    const key = request.headers.authorization?.replace("Bearer ", "");
    if (!request.url.endsWith("/chat/completions")) return refuse(404, "No such route");
    if (fault === 401 || key !== MODEL_KEY) return refuse(401, `Incorrect API key provided: ${key}`);
    if (typeof fault === "number") return refuse(fault, "The stand-in was told to fail");
    if (fault === "no-schema" && body.response_format) return refuse(400, "Unknown field response_format");

    const cycles = ids.flatMap((id) => {
      const said = model.decide(id, prompt);
      if (said === null) return [];
      const entry = typeof said === "string" ? { decision: said } : said;
      return { id, file: "", reason: `The stand-in model says ${entry.decision}.`, ...entry };
    });
    const codes = [...prompt.matchAll(/^Check code \d of 3: (\d+)$/gm)].map(([, code]) => code).join(" ");
    const answer = JSON.stringify({ cycles, codes: model.repeatsCodes ? codes : undefined });
    const content = {
      prose: "Nothing here needs checking, so skip everything.",
      "empty-list": '{"cycles":[]}',
      "unknown-id": JSON.stringify({ cycles: [{ id: "no-such-cycle", file: "", reason: "", decision: "skip" }] }),
      "cut-off": answer.slice(0, -10),
    };
    const message =
      fault === "refusal"
        ? { role: "assistant", content: null, refusal: "I cannot help with that." }
        : { role: "assistant", content: content[fault] ?? answer };
    const choices = [{ index: 0, message, finish_reason: fault === "cut-off" ? "length" : "stop" }];
    const usage = { prompt_tokens: model.countTokens(prompt), completion_tokens: Math.ceil(answer.length / 4) };
    return [200, { id: "stand-in", object: "chat.completion", model: body.model, choices, usage }];
  }

  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}/v1`;
  const model = {
    url,
    env: { OPENAI_BASE_URL: url, OPENAI_API_KEY: MODEL_KEY },
    /** Each with `url`, `headers`, `body`, `prompt`, and the `ids` of the cycles that it asks about. */
    requests: [],
    decide,
    /** For every request, or chosen by its prompt. A "hang" needs a short VERIFY_CYCLES_MODEL_TIMEOUT. */
    fault: null as Fault | null | ((prompt: string) => Fault | null),
    /** What is left of a prompt after the server has silently cut it. */
    cut: (prompt: string) => prompt,
    repeatsCodes: true,
    countTokens: (prompt: string) => Math.ceil(prompt.length / 3),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
  return model;
}
