// The built server as its operator meets it: settings, set-up, and what it does with a request.
import { spawnSync } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { cpSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readSettings } from "../../app/operator/settings.ts";
import { MODEL_KEY } from "../stand-in/model.ts";
import { project, scratch } from "../support/repo.ts";
import { appDoor, appDoorWith } from "../world/app-door.ts";
import { builtServer, freePort, SECRET, signed, spawnServer, startServer, until } from "../world/app-server.ts";
import { quickWorld } from "../world/scenario.ts";
import { sharedAppDoor } from "../world/shared-app-door.ts";
import { brokenPage, createShop, page, readme, style } from "../world/shop.ts";

const sharedDoor = sharedAppDoor();
const pem = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ type: "pkcs1", format: "pem" });
const good = { APP_ID: "1", PRIVATE_KEY: pem, WEBHOOK_SECRET: SECRET, GHE_HOST: "127.0.0.1:1", GHE_PROTOCOL: "http" };

test.each([
  ["no secret", { ...good, WEBHOOK_SECRET: "" }, /WEBHOOK_SECRET.*openssl rand/],
  ["Probot's default secret", { ...good, WEBHOOK_SECRET: "development" }, /WEBHOOK_SECRET.*openssl rand/],
  ["a damaged key", { ...good, PRIVATE_KEY: pem.replace(/\n.*\n/, "\n") }, /private key.*Generate one/],
  ["no App id in production", { NODE_ENV: "production" }, /APP_ID is not set.*npm start/],
  ["no App id and no manifest", {}, /no app.yml here/],
])("it refuses to start with %s", (_, env, remedy) => {
  const { status, stderr } = spawnSync(process.execPath, [builtServer], { cwd: scratch(), env, encoding: "utf8" });
  expect(status).toBe(2);
  expect(stderr.trim().split("\n")).toEqual([expect.stringMatching(remedy)]);
});

test.each([
  ["APP_ID", "Iv1.abc"],
  ["PORT", "http"],
  ["GHE_HOST", "https://github.example.com"],
  ["GHE_PROTOCOL", "ftp"],
  ["LOG_LEVEL", "loud"],
  ["REDIS_URL", "localhost:6379"],
  ["VERIFY_CYCLES_CONCURRENCY", "0"],
  ["VERIFY_CYCLES_SWEEP_EVERY", "60"],
  ["VERIFY_CYCLES_OWNERS", " , "],
  ["VERIFY_CYCLES_OWNERS", "acme/shop"],
])("%s=%s is refused by name", (name, value) => {
  expect(() => readSettings({ ...good, [name]: value })).toThrow(name);
});

test("the key may be base64, have escaped newlines or be a file, and a missing file is refused", () => {
  const path = join(scratch(), "key.pem");
  const fromFile = { ...good, PRIVATE_KEY: "", PRIVATE_KEY_PATH: path };
  expect(() => readSettings(fromFile)).toThrow("missing or unreadable");
  writeFileSync(path, pem);
  const inline = [btoa(pem), pem.replaceAll("\n", "\\n")].map((PRIVATE_KEY) => ({ ...good, PRIVATE_KEY }));
  expect([fromFile, ...inline].map((env) => readSettings(env).privateKey)).toEqual([pem, pem, pem]);
});

test("away from node_modules, the manifest flow makes a private App, and the next start serves it", async () => {
  const cwd = scratch();
  cpSync(join(project, "dist/app"), join(cwd, "server"), { recursive: true });
  cpSync(join(project, "app.yml"), join(cwd, "app.yml"));
  // A stand-in for the one request of the flow.
  const github = createServer(({ url }, response) => {
    const status = url === "/api/v3/app-manifests/code/conversions" ? 201 : 503;
    const app = { id: 7, pem, webhook_secret: SECRET, client_id: "id", client_secret: "secret", html_url: "/apps/a" };
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(app));
  });
  await once(github.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void github.close());
  const [GHE_HOST, PORT] = [`127.0.0.1:${github.address().port}`, String(await freePort())];
  const env = { GHE_HOST, GHE_PROTOCOL: "http", HOST: "127.0.0.1", PORT };
  const options = { cwd, command: [process.execPath, "server/main.js"] };

  const setUp = spawnServer({ ...env, LOG_FORMAT: "json" }, options);
  onTestFinished(() => setUp.stop());
  await setUp.logs("Listening");
  setUp.url = `http://127.0.0.1:${PORT}`;
  const offered = JSON.parse(/value='(\{.*\})'/.exec((await setUp.send("GET", "/probot")).text)[1]);
  expect(offered).toMatchObject({ public: false, hook_attributes: { url: `${setUp.url}/` } });
  expect(offered.default_permissions).toMatchObject({ checks: "write", contents: "read" });
  expect((await setUp.send("GET", "/probot/setup?code=code")).status).toBe(302);
  expect(readFileSync(join(cwd, ".env"), "utf8")).toContain("APP_ID=7");
  expect(statSync(join(cwd, ".env")).mode & 0o077).toBe(0);
  await setUp.stop();

  const server = await startServer(env, options);
  onTestFinished(() => server.stop());
  expect((await server.send("POST", "/", signed({ name: "ping", payload: {} }))).status).toBe(200);
  expect((await server.send("GET", "/probot")).status).toBe(404);
  const second = spawnServer(env, options);
  expect(await second.ended).toBe(2);
  expect(second.lines.join("\n")).toContain("Set another HOST or PORT");
});

test("a wrong signature, broken JSON or an oversized body gets a 4xx, and changes nothing", async () => {
  const world = await quickWorld(sharedDoor);
  const { server } = world.gate;
  const pull = createShop(world).open(readme("New"));
  const opened = world.gate.addressed(world.events.drop("pull_request.opened")[0]);
  const without = (name) => {
    const { headers, body } = signed(opened);
    return { body, headers: Object.fromEntries(Object.entries(headers).filter(([key]) => key !== name)) };
  };
  const huge = signed({ name: "push", body: JSON.stringify({ padding: "x".repeat(25 * 2 ** 20) }) });
  const cases = [
    [401, signed(opened, "development")],
    [401, without("x-hub-signature-256")],
    [401, { ...signed(opened), body: signed(opened).body.replace("opened", "closed") }],
    [400, without("x-github-event")],
    [400, signed({ name: "push", body: '{"ref": ' })],
    [400, signed({ name: "push", body: "null" })],
    [400, signed({ name: "push", body: "" })],
    [400, signed({ ...opened, payload: { ...opened.payload, pull_request: null } })],
    [413, huge],
    [413, { ...huge, headers: { ...huge.headers, "transfer-encoding": "chunked" } }],
  ];
  for (const [status, delivery] of cases) {
    expect((await server.send("POST", "/api/github/webhooks", delivery)).status).toBe(status);
  }
  expect((await world.settle(pull)).check).toBe("missing");

  expect((await server.deliver(opened)).status).toBe(202);
  expect((await world.settle(pull)).check).toBe("success");
});

test("it starts and serves while GitHub is failing, and catches up by itself", async () => {
  const world = await quickWorld(appDoor);
  const pull = createShop(world).open(readme("New"));
  world.events.drop();
  const outage = world.github.faults.add({ answer: "hang-up", times: Infinity });
  await world.gate.restart();
  await world.gate.server.logs("Not done");
  expect(await world.gate.server.send("GET", "/ping")).toEqual({ status: 200, text: "PONG" });

  outage.clear();
  await until(() => world.see(pull).check === "success", "the check is green");
});

test("an owner who is not listed costs no request and no use of the model", async () => {
  const world = await quickWorld(appDoorWith({ VERIFY_CYCLES_OWNERS: "other, ACME" }));
  const strangers = createShop(world, {}, { name: "stranger/shop" }).open(style("red"));
  const opened = world.gate.addressed(world.events.drop().at(-1));
  expect(await world.gate.server.deliver(opened)).toEqual({ status: 403, text: expect.stringContaining("_OWNERS") });
  await world.sweep();
  expect((await world.settle(strangers)).check).toBe("missing");
  expect(new Set(world.github.requests.map(({ operation }) => operation))).toEqual(
    new Set(["apps/list-installations"]),
  );
  expect(world.model.requests).toEqual([]);

  expect((await world.settle(createShop(world).open(readme("New")))).check).toBe("success");
});

test("a new installation's open pull requests are verified at once", async () => {
  const world = await quickWorld(sharedDoor);
  const pull = createShop(world).open(readme("New"));
  const { id } = world.gate.addressed(world.events.drop().at(-1)).payload.installation;
  const payload = { action: "created", installation: { id, account: { login: "acme" } } };
  await world.gate.server.deliver({ name: "installation", payload });
  expect((await world.settle(pull)).check).toBe("success");
});

test("metrics name no repository or person, and logs are JSON with no secret, diff or comment", async () => {
  const world = await quickWorld(appDoorWith({ LOG_LEVEL: "trace" }));
  const { server, app } = world.gate;
  const pull = createShop(world).open({ ...brokenPage, ...style("hotpink") });
  world.github.faults.add({ on: "issues/create-comment" });
  await world.settle();
  world.model.fault = 401;
  pull.push(page("hotpink"));
  pull.comment("/reject hotpink is too loud", "reviewer");
  await server.send("POST", "/", signed(world.events.pending.at(-1), "wrong"));
  expect((await world.settle(pull)).summary).toContain("too loud");

  const metrics = await server.metrics();
  expect(metrics('deliveries_total{outcome="bad-signature"}')).toBe(1);
  expect(metrics('github_requests_total.*status="500"')).toBe(1);
  expect(metrics('selections_total{by="fallback"}')).toBe(2);
  expect((await server.send("GET", "/metrics")).text).not.toMatch(/acme|shop|author|reviewer/);

  expect(server.lines.map((line) => JSON.parse(line))).toContainEqual(
    expect.objectContaining({ msg: "Not done", repository: "acme/shop", number: 1, outcome: "failed" }),
  );
  for (const secret of [SECRET, MODEL_KEY, app.privateKey.split("\n")[1], "ghs_", "eyJ", "sha256=", "hotpink"]) {
    expect(server.lines.join("\n")).not.toContain(secret);
  }
});

test("a model command does not inherit the App's secrets", async () => {
  const seen = join(scratch(), "environment");
  const world = await quickWorld(appDoorWith({ VERIFY_CYCLES_MODEL_COMMAND: `env > '${seen}'` }));
  await world.settle(createShop(world).open(style("red")));
  expect(readFileSync(seen, "utf8")).toContain("APP_ID=");
  expect(readFileSync(seen, "utf8")).not.toMatch(/PRIVATE KEY|WEBHOOK_SECRET/);
});
