import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { HangUp } from "./faults.ts";
import { answerGraphql } from "./graphql/execute.ts";
import { spend } from "./rate-limit.ts";
import { Refusal, Violation } from "./refusal.ts";
import { downloadLog } from "./rest/actions.ts";
import { answerRest } from "./rest/answer.ts";
import { findOperation } from "./rest/openapi.ts";

export async function serve(github, port) {
  const server = createServer((incoming, response) => void respond(github, incoming, response));
  await new Promise((resolve) => server.listen(port, "127.0.0.1", resolve));
  return server;
}

async function respond(github, incoming, response) {
  const url = new URL(incoming.url, github.url);
  const request = { method: incoming.method, path: url.pathname.replace(/^\/api(\/v3|(?=\/graphql))/, "") };
  if (github.logRequests) github.requests.push(request);
  let reply;
  try {
    reply = await answer(github, request, url, incoming);
  } catch (error) {
    if (error instanceof HangUp || incoming.errored) return void response.destroy();
    reply = replyToError(github, request, error);
  }
  const { status = 200, headers, body } = reply;
  request.status = status;
  const isText = Buffer.isBuffer(body);
  response.writeHead(status, {
    date: new Date(github.now).toUTCString(),
    ...(body !== undefined && { "content-type": `${isText ? "text/plain" : "application/json"}; charset=utf-8` }),
    ...headers,
  });
  response.end(isText ? body : JSON.stringify(body));
}

async function answer(github, request, url, incoming) {
  const sent = await text(incoming);
  if (request.path.startsWith("/_logs/")) return downloadLog(github, request.path);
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
    return { status, headers, body: { message, errors, status: String(status) } };
  }
  const message = error instanceof Violation ? error.message : error.stack;
  github.violations.push(`${request.method} ${request.path}: ${message}`);
  return { status: 400, body: { message: `The GitHub stand-in objects: ${message}` } };
}
