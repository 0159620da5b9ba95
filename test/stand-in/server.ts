import { createServer, STATUS_CODES } from "node:http";
import { text } from "node:stream/consumers";
import { HangUp } from "./faults.ts";
import { serveGit } from "./git/serve.ts";
import { answerGraphql } from "./graphql/execute.ts";
import { spend } from "./rate-limit.ts";
import { Refusal, Violation } from "./refusal.ts";
import { downloadArtifact, downloadLog } from "./rest/actions.ts";
import { answerRest } from "./rest/answer.ts";
import { downloadArchive } from "./rest/git.ts";
import { findOperation } from "./rest/openapi.ts";

export async function serve(github, port) {
  const server = createServer(async (incoming, response) => {
    if (serveGit(github, incoming, response)) return;
    const { method, url, headers } = incoming;
    const reply = await respond(github, { method, url, headers, read: () => text(incoming).catch(hangUp) });
    if (reply) response.writeHead(reply.status, reply.headers).end(reply.body);
    else response.destroy();
  });
  await new Promise((resolve) => server.listen(port, "127.0.0.1", resolve));
  return server;
}

function hangUp() {
  throw new HangUp();
}

/** Answers as `fetch` would, with no socket. The response has only what Octokit reads, since streams are slow. */
export async function fetchDirectly(github, url, { method = "GET", headers = {}, body = "", redirect } = {}) {
  const reply = await respond(github, { method, url, headers, read: () => body });
  if (!reply) throw new TypeError("fetch failed", { cause: new Error("other side closed") });
  if (reply.status === 302 && redirect !== "manual") return fetchDirectly(github, reply.headers.location);
  return {
    url,
    status: reply.status,
    statusText: STATUS_CODES[reply.status],
    headers: new Map(Object.entries(reply.headers).map(([name, value]) => [name, String(value)])),
    text: async () => String(reply.body ?? ""),
    get body() {
      return new Response(reply.body).body;
    },
  };
}

/** Returns nothing where the connection is to be cut. */
async function respond(github, incoming) {
  const url = new URL(incoming.url, github.url);
  const request = { method: incoming.method, path: url.pathname.replace(/^\/api(\/v3|(?=\/graphql))/, "") };
  if (github.logRequests) github.requests.push(request);
  let reply;
  try {
    reply = await answer(github, request, url, incoming);
  } catch (error) {
    if (error instanceof HangUp) return undefined;
    reply = replyToError(github, request, error);
  }
  const { status = 200, body } = reply;
  request.status = status;
  const isText = Buffer.isBuffer(body);
  const headers = {
    date: new Date(github.now).toUTCString(),
    ...(body !== undefined && { "content-type": `${isText ? "text/plain" : "application/json"}; charset=utf-8` }),
    ...reply.headers,
  };
  return { status, headers, body: isText ? body : JSON.stringify(body) };
}

async function answer(github, request, url, incoming) {
  const sent = await incoming.read();
  if (request.path.startsWith("/_logs/")) return downloadLog(github, request.path);
  if (request.path.startsWith("/_archives/")) return downloadArchive(github, request.path);
  if (request.path.startsWith("/_artifacts/")) return downloadArtifact(github, request.path);
  if (github.isEnterprise && request.path === url.pathname)
    throw new Violation("an Enterprise host's API is under /api");
  const isGraphql = request.method === "POST" && url.pathname.match(/^(\/api)?\/graphql$/);
  const route = isGraphql ? undefined : findOperation(request.method, request.path);
  request.body = sent === "" ? undefined : JSON.parse(sent);
  request.operation = route?.id ?? "graphql";
  request.isWrite = isGraphql
    ? /^\s*mutation\b/.test(request.body.query)
    : request.method !== "GET" && route.id !== "apps/create-installation-access-token";
  const caller = github.access.identify(incoming.headers.authorization);
  request.login = caller.login;
  request.budget = caller.budget;
  const headers = route?.id === "rate-limit/get" ? {} : spend(github, caller, isGraphql ? "graphql" : "core");
  const reply = await github.faults.around(request, Date.parse(github.now), () =>
    isGraphql
      ? answerGraphql(github, caller, request.body)
      : answerRest(github, caller, route, { url, body: request.body, accept: incoming.headers.accept }),
  );
  return { ...reply, headers: { ...headers, ...reply.headers } };
}

function replyToError(github, request, error) {
  if (error instanceof Refusal) {
    const { status, headers, message, errors } = error;
    // GraphQL reports a spent hour under a 200.
    if (request.operation === "graphql" && headers?.["x-ratelimit-remaining"] === "0") {
      return { headers, body: { errors: [{ type: "RATE_LIMITED", message }] } };
    }
    if (status === 200) return { body: errors && { data: null, errors } };
    return { status, headers, body: { message, errors, status: String(status) } };
  }
  const message = error instanceof Violation ? error.message : error.stack;
  github.violations.push(`${request.method} ${request.path}: ${message}`);
  return { status: 400, body: { message: `The GitHub stand-in objects: ${message}` } };
}
