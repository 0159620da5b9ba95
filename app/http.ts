import { once } from "node:events";
import { createServer, type IncomingMessage, type Server } from "node:http";
import { register } from "prom-client";
import { SECOND } from "../src/base/duration.ts";
import { messageOf, UserError } from "../src/base/problem.ts";
import { subjectOf } from "./events.ts";
import { deliveries } from "./operator/metrics.ts";
import type { Settings } from "./operator/settings.ts";
import type { Task } from "./queue/task.ts";
import type { Tools } from "./work/context.ts";

/** GitHub sends nothing larger. */
const MOST_BYTES = 25 * 1024 * 1024;

const ANSWERS = {
  queued: [202, "Queued."],
  ignored: [200, "Nothing to do."],
  "not-served": [403, "This owner is not served. The App's operator can add it to VERIFY_CYCLES_OWNERS."],
  "too-large": [413, "The body is larger than 25 MiB."],
  "bad-signature": [401, "The signature is wrong. WEBHOOK_SECRET must be the secret in the App's settings on GitHub."],
  malformed: [400, "This is not a delivery from GitHub: JSON, with X-GitHub-Event and X-GitHub-Delivery."],
} as const;

type Outcome = keyof typeof ANSWERS;

interface Envelope {
  action?: string;
  installation?: { id: number; account?: { login?: string } };
  repository?: { id: number; name: string; owner: { login: string } };
}

/** Null if it is too large. The rest is then read and dropped, so that the sender gets to hear our answer. */
async function readBody(request: IncomingMessage): Promise<string | null> {
  if (Number(request.headers["content-length"]) > MOST_BYTES) return null;
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes <= MOST_BYTES) chunks.push(chunk);
  }
  return bytes > MOST_BYTES ? null : Buffer.concat(chunks).toString();
}

function taskFor(event: string, delivery: string, payload: Envelope, { appId, serves }: Settings): Task | Outcome {
  const { action = "", installation, repository } = payload;
  if (!installation) return "ignored";
  if (!serves(repository?.owner.login ?? installation.account?.login ?? "")) return "not-served";
  if (event === "installation" || event === "installation_repositories") {
    const gainsAccess = ["created", "added", "unsuspend", "new_permissions_accepted"].includes(action);
    return gainsAccess ? { kind: "sweep-installation", installation: installation.id } : "ignored";
  }
  const subject = subjectOf(event, payload, { appId, delivery });
  if (!subject || !repository) return "ignored";
  const { id, name, owner } = repository;
  return { ...subject, installation: installation.id, repository: { id, name, owner: owner.login } };
}

/**
 * Checks a delivery and queues what it calls for. Probot's own middleware would take a body of any size, log the
 * payload of one that it refuses, and build a client for each that we would never use.
 */
async function receive(request: IncomingMessage, { probot, settings, add }: Tools): Promise<Outcome> {
  const { "x-github-event": event, "x-github-delivery": delivery } = request.headers;
  const signature = request.headers["x-hub-signature-256"];
  const body = await readBody(request);
  if (body === null) return "too-large";
  if (body === "" || typeof event !== "string" || typeof delivery !== "string") return "malformed";
  if (!signature || !(await probot.webhooks.verify(body, String(signature)))) return "bad-signature";
  try {
    const task = taskFor(event, delivery, JSON.parse(body) as Envelope, settings);
    if (typeof task === "string") return task;
    add(task);
    return "queued";
  } catch {
    return "malformed";
  }
}

/** Proxies commonly reuse a connection for a minute. If we closed it first, a delivery could be lost as it shut. */
const TIMEOUTS = { requestTimeout: 30 * SECOND, keepAliveTimeout: 75 * SECOND };

type Reply = readonly [status: number, text: string, type?: string];

export async function listen(tools: Tools): Promise<Server> {
  const { settings, log } = tools;
  const { host, PORT, webhookPath } = settings;
  async function answer(request: IncomingMessage): Promise<Reply> {
    const route = `${request.method} ${request.url?.split("?")[0]}`;
    if (route === "GET /ping") return [200, "PONG"];
    if (route === "GET /metrics") return [200, await register.metrics(), register.contentType];
    // An App made by the manifest flow delivers to the root.
    if (route !== `POST ${webhookPath}` && route !== "POST /")
      return [404, `Not found. Deliveries go to POST ${webhookPath}.`];
    const outcome = await receive(request, tools);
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
