import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf, UserError } from "../../base/problem.ts";
import type { LiveBoard } from "./live-board.ts";
import { refusal, route } from "./routes.ts";

const HEADERS = {
  "content-security-policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types inert",
  // The address holds the secret. With "no-referrer" a browser may blank the Origin of our own writes too.
  "referrer-policy": "same-origin",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
};

const FORBIDDEN = refusal(
  403,
  "This is not the board's address. Open the one that `verify-cycles board --web` printed.",
);

const newSecret = () => randomBytes(24).toString("base64url");

function matches(given: string, secret: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(secret)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/**
 * Serves the page on loopback. `url` holds the secret. `launchUrl` leads there once: it is for a browser's command
 * line, which other users of the machine can read.
 */
export async function serveBoard(board: LiveBoard, port: number, refreshMs: number) {
  const server = createServer().listen(port, "127.0.0.1");
  await once(server, "listening").catch((error: unknown) => {
    throw new UserError(`Port ${port} cannot be used (${messageOf(error)}).`, "Choose another, or leave out --port.");
  });
  const { host, origin } = new URL(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  const secret = newSecret();
  const toPage = { status: 303, headers: { location: `/${secret}/` }, body: undefined };
  let ticket = newSecret();

  async function answer(request: IncomingMessage) {
    // Another site can point a name of its own at loopback, or post a form here.
    if (request.headers.host !== host) return FORBIDDEN;
    if (request.method !== "GET" && request.headers.origin !== origin) return FORBIDDEN;
    const [, key = "", path] = /^\/([^/?]*)(?:\/([^?]*))?/.exec(request.url ?? "") ?? [];
    if (matches(key, ticket)) {
      ticket = newSecret();
      return toPage;
    }
    if (!matches(key, secret)) return FORBIDDEN;
    return path === undefined ? toPage : route(request, path, board, refreshMs);
  }

  server.on("request", async (request, response) => {
    const { status, headers, body } = await answer(request);
    response.writeHead(status, { ...HEADERS, ...headers }).end(body);
  });
  return { server, url: `${origin}/${secret}/`, launchUrl: `${origin}/${ticket}` };
}
