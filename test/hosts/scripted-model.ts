// A stand-in for each host's model, on loopback. It plays a script, one step for each request.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** A reply is `{ say }`, or `{ tool, input }`. These turn it into each API's events. */
const DIALECTS = {
  claude: ({ say, tool, input }, id) => [
    {
      type: "message_start",
      message: { id, type: "message", role: "assistant", model: "scripted", content: [], usage: USAGE },
    },
    {
      type: "content_block_start",
      index: 0,
      content_block: tool ? { type: "tool_use", id, name: tool, input: {} } : { type: "text", text: "" },
    },
    {
      type: "content_block_delta",
      index: 0,
      delta: tool
        ? { type: "input_json_delta", partial_json: JSON.stringify(input) }
        : { type: "text_delta", text: say },
    },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage: USAGE },
    { type: "message_stop" },
  ],
  codex: ({ say, tool, input }, id) => [
    { type: "response.created", response: { id } },
    {
      type: "response.output_item.done",
      item: tool
        ? { type: "function_call", call_id: id, name: tool, arguments: JSON.stringify(input) }
        : { type: "message", id, role: "assistant", content: [{ type: "output_text", text: say }] },
    },
    { type: "response.completed", response: { id, usage: { ...USAGE, total_tokens: 2 } } },
  ],
  gemini: ({ say, tool, input }) => {
    const parts = [tool ? { functionCall: { name: tool, args: input } } : { text: say }];
    return [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] }];
  },
};
const USAGE = { input_tokens: 1, output_tokens: 1 };

const SHELL_TOOLS = {
  claude: (command) => ({ tool: "Bash", input: { command } }),
  codex: (cmd) => ({ tool: "exec_command", input: { cmd } }),
  gemini: (command) => ({ tool: "run_shell_command", input: { command } }),
};

const stringsIn = (value) =>
  typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap((inner) => stringsIn(inner));

/**
 * `scripts` has the steps for each prompt, so that a subagent can have its own. A step is words to say, `{ shell }`,
 * `{ tool, input }`, or a function from the conversation so far to one of those. After its last step it says "Done."
 */
export async function startModel(host, scripts) {
  const heard = {};
  let replies = 0;

  function reply(body) {
    // A request without tools is the host's own, for a title or the like.
    if (!body.tools?.length) return { say: "ok" };
    const text = stringsIn(body.messages ?? body.input ?? body.contents).join("\n");
    // A parent's conversation also has its subagent's prompt, so the first script that fits is the one.
    const prompt = Object.keys(scripts).find((words) => text.includes(words));
    heard[prompt] = text;
    const next = scripts[prompt]?.shift() ?? "Done.";
    const step = typeof next === "function" ? next(text) : next;
    if (typeof step === "string") return { say: step };
    return step.shell ? SHELL_TOOLS[host](step.shell) : step;
  }

  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => undefined);
    if (!body || /count_?tokens/i.test(request.url)) return response.end('{"input_tokens":1,"totalTokens":1}');
    const events = DIALECTS[host](reply(body), `reply_${++replies}`);
    if (request.url.includes(":generateContent")) return response.end(JSON.stringify(events[0]));
    response.setHeader("content-type", "text/event-stream");
    response.end(
      events.map((one) => `${one.type ? `event: ${one.type}\n` : ""}data: ${JSON.stringify(one)}\n\n`).join(""),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, heard };
}
