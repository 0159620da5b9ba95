import { spawn } from "node:child_process";
import { createHmac, randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { Agent, createServer, request } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { parse } from "yaml";
import { project } from "./project.ts";

export const SECRET = "stand-in-webhook-secret";
export const builtServer = join(project, "dist/app/main.js");
export const manifest = parse(readFileSync(join(project, "app.yml"), "utf8"));

/** An App on the stand-in with just what app.yml asks for. */
export const createApp = (github) =>
  github.access.createApp({ permissions: manifest.default_permissions, events: manifest.default_events });

export const settingsFor = (github, app) => ({
  APP_ID: String(app.id),
  PRIVATE_KEY: app.privateKey,
  WEBHOOK_SECRET: SECRET,
  GHE_HOST: new URL(github.url).host,
  GHE_PROTOCOL: "http",
  HOST: "127.0.0.1",
  PORT: "0",
});

/** An event as GitHub would send it: `{ headers, body }`. */
export function signed({ id = randomUUID(), name, payload, body = JSON.stringify(payload) }, secret = SECRET) {
  const signature = `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
  const headers = { "x-github-event": name, "x-github-delivery": id, "x-hub-signature-256": signature };
  return { headers: { ...headers, "content-type": "application/json" }, body };
}

/** Starts the built server with no settings but `env`. */
export function spawnServer(env, { cwd, command: [program, ...args] = [process.execPath, builtServer] }) {
  const { PATH, NODE_COMPILE_CACHE } = process.env;
  return new AppServer(spawn(program, args, { cwd, env: { PATH, NODE_COMPILE_CACHE, ...env } }));
}

/** Also waits until it listens. */
export async function startServer(env, options) {
  const server = spawnServer(env, options);
  server.url = `http://127.0.0.1:${(await server.logs("Listening")).port}`;
  return server;
}

/** For a program that cannot pick one itself. */
export async function freePort() {
  const probe = createServer();
  await once(probe.listen(0, "127.0.0.1"), "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

export async function until(condition, what, mostMs = 120_000) {
  for (const deadline = Date.now() + mostMs; Date.now() < deadline; await sleep(25)) {
    const found = await condition();
    if (found) return found;
  }
  throw new Error(`Gave up waiting until ${what}.`);
}

class AppServer {
  /** All that it has printed. */
  lines = [];
  #agent = new Agent({ keepAlive: true });

  constructor(child) {
    this.child = child;
    this.ended = once(child, "close").then(([code]) => code);
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on("line", (line) => this.lines.push(line));
    }
  }

  /** Waits for the entry of the log, from line `from` on, whose message starts so. */
  async logs(message, from = 0) {
    const find = () => {
      const line = this.lines.slice(from).find((each) => each.includes(`"msg":"${message}`));
      if (!line && this.child.exitCode !== null) throw new Error(`The server ended:\n${this.lines.join("\n")}`);
      return line;
    };
    return JSON.parse(await until(find, `the server logs "${message}"`));
  }

  async send(method, path, { headers, body } = {}) {
    const sent = request(`${this.url}${path}`, { method, headers, agent: this.#agent });
    const [response] = await once(sent.end(body), "response");
    return { status: response.statusCode, text: await text(response) };
  }

  deliver(event) {
    return this.send("POST", "/api/github/webhooks", signed(event));
  }

  /** A function that adds up the samples whose name and labels match a pattern. */
  async metrics() {
    const samples = (await this.send("GET", "/metrics")).text.split("\n").filter((line) => /^\w/.test(line));
    return (pattern) =>
      samples.filter((line) => line.match(pattern)).reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
  }

  /** Waits until no task is in one of these states. By default, a retry that is due later is not waited for. */
  idle(states = "waiting|active", mostMs) {
    return until(
      async () => (await this.metrics())(`^verify_cycles_tasks.*"(${states})"`) === 0,
      "the queue is empty",
      mostMs,
    );
  }

  async sweep() {
    const from = this.lines.length;
    this.child.kill("SIGHUP");
    await this.logs("Sweeping now", from);
  }

  /** Gives the exit code. */
  stop(signal = "SIGKILL") {
    this.child.kill(signal);
    return this.ended;
  }
}
