import { once } from "node:events";
import { createServer, type IncomingMessage, type Server } from "node:http";
import { SECOND } from "../src/base/duration.ts";
import { messageOf, UserError } from "../src/base/problem.ts";
import type { Log } from "./log.ts";
import { deliveries } from "./metrics.ts";
import { ANSWERS, type Outcome } from "./receive.ts";
import type { Settings } from "./settings.ts";

/** Proxies commonly reuse a connection for a minute. If we closed it first, a delivery could be lost as it shut. */
const TIMEOUTS = { requestTimeout: 30 * SECOND, keepAliveTimeout: 75 * SECOND };

interface Routes {
  receive(request: IncomingMessage): Promise<Outcome>;
  metrics(): Promise<{ type: string; text: string }>;
}

interface Reply {
  status?: number;
  type?: string;
  text: string;
}

export async function listen({ host, port, webhookPath }: Settings, routes: Routes, log: Log): Promise<Server> {
  async function deliver(request: IncomingMessage): Promise<Reply> {
    const outcome = await routes.receive(request);
    const [status, text] = ANSWERS[outcome];
    const { "x-github-event": event, "x-github-delivery": delivery } = request.headers;
    deliveries.inc({ outcome });
    log[status < 400 ? "debug" : "warn"]({ event, delivery, outcome }, text);
    return { status, text };
  }

  async function answer(request: IncomingMessage): Promise<Reply> {
    const route = `${request.method} ${request.url?.split("?")[0]}`;
    // An App made by the manifest flow delivers to the root.
    if (route === `POST ${webhookPath}` || route === "POST /") return deliver(request);
    if (route === "GET /ping") return { text: "PONG" };
    if (route === "GET /metrics") return routes.metrics();
    return { status: 404, text: `Not found. Deliveries go to POST ${webhookPath}.` };
  }

  const server = createServer(TIMEOUTS, (request, response) => {
    const send = ({ status = 200, type = "text/plain", text }: Reply) => {
      // A connection that is kept alive would hold up a server that is stopping.
      response.shouldKeepAlive &&= server.listening;
      response.writeHead(status, { "content-type": type }).end(text);
    };
    answer(request).then(send, (error: unknown) => {
      log.warn({ err: error }, "A request was not answered");
      send({ status: 500, text: "The request failed. See the server's log." });
    });
  });
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    throw new UserError(`Could not listen on ${host}:${port} (${messageOf(error)}).`, "Set another HOST or PORT.");
  }
  return server;
}
