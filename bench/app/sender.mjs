// A thread that only sends, so that the time is the server's and not that of the stand-in on the main thread.
import { once } from "node:events";
import { Agent, request } from "node:http";
import { text } from "node:stream/consumers";
import { parentPort } from "node:worker_threads";

const CONNECTIONS = 32;

parentPort.on("message", async (deliveries) => {
  const agent = new Agent({ keepAlive: true });
  const left = deliveries.entries();
  const sentAt = [];
  async function connection() {
    for (const [position, { url, headers, body }] of left) {
      sentAt[position] = Date.now();
      const sent = request(`${url}/api/github/webhooks`, { method: "POST", headers, agent }).end(body);
      const [response] = await once(sent, "response");
      const answer = await text(response);
      if (response.statusCode >= 300) throw new Error(`A delivery was answered ${response.statusCode}: ${answer}`);
    }
  }
  const started = performance.now();
  await Promise.all(Array.from({ length: CONNECTIONS }, connection));
  parentPort.postMessage({ ms: performance.now() - started, sentAt });
  agent.destroy();
});
