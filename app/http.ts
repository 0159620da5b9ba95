import { once } from "node:events";
import { createServer, type IncomingMessage, type Server } from "node:http";
import { register } from "prom-client";
import { SECOND } from "../src/base/duration.ts";
import { messageOf, UserError } from "../src/base/problem.ts";
import type { Log } from "./operator/log.ts";
import { deliveries } from "./operator/metrics.ts";
import type { Settings } from "./operator/settings.ts";
import { ANSWERS, type Outcome } from "./receive.ts";

/** Proxies commonly reuse a connection for a minute. If we closed it first, a delivery could be lost as it shut. */
const TIMEOUTS = { requestTimeout: 30 * SECOND, keepAliveTimeout: 75 * SECOND };

type Receive = (request: IncomingMessage) => Promise<Outcome>;
type Reply = readonly [status: number, text: string, type?: string];

export async function listen({ host, PORT, webhookPath }: Settings, receive: Receive, log: Log): Promise<Server> {
  async function answer(request: IncomingMessage): Promise<Reply> {
    const route = `${request.method} ${request.url?.split("?")[0]}`;
    if (route === "GET /ping") return [200, "PONG"];
    if (route === "GET /metrics") return [200, await register.metrics(), register.contentType];
    // An App made by the manifest flow delivers to the root.
    if (route !== `POST ${webhookPath}` && route !== "POST /")
      return [404, `Not found. Deliveries go to POST ${webhookPath}.`];
    const outcome = await receive(request);
    const [status, text] = ANSWERS[outcome];
    const { "x-github-event": event, "x-github-delivery": delivery } = request.headers;
    deliveries.inc({ outcome });
    log[status < 400 ? "debug" : "warn"]({ event, delivery, outcome }, text);
    return [status, text];
  }

  const server = createServer(TIMEOUTS, (request, response) => {
    const send = ([status, text, type = "text/plain"]: Reply) => {
      // A connection that is kept alive would hold up a server that is stopping.
      response.shouldKeepAlive &&= server.listening;
      response.writeHead(status, { "content-type": type }).end(text);
    };
    answer(request).then(send, (error: unknown) => {
      log.warn({ err: error }, "A request was not answered");
      send([500, "The request failed. See the server's log."]);
    });
  });
  await once(server.listen(PORT, host), "listening").catch((error: unknown) => {
    throw new UserError(`Could not listen on ${host}:${PORT} (${messageOf(error)}).`, "Set another HOST or PORT.");
  });
  return server;
}
