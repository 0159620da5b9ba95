import { execFile } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { cleanEnv, project, scratch } from "../support/repo.ts";

test("the Action's bundle runs alone, brings its notices and honours a proxy", async () => {
  const dir = scratch();
  cpSync(join(project, "dist/action"), dir, { recursive: true });
  writeFileSync(join(dir, "event.json"), '{ "pull_request": { "number": 1 } }');

  // One stand-in is both the proxy and, at the end of its tunnels, a GitHub that refuses the token.
  const tunnels = [];
  const server = createServer((_, response) => response.writeHead(401).end());
  server.on("connect", (request, socket) => {
    tunnels.push(request.url);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    server.emit("connection", socket);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const host = `127.0.0.1:${server.address().port}`;

  const env = {
    ...cleanEnv,
    http_proxy: `http://${host}`,
    GITHUB_API_URL: `http://${host}`,
    GITHUB_REPOSITORY: "owner/repository",
    GITHUB_RUN_ID: "1",
    GITHUB_EVENT_NAME: "pull_request_target",
    GITHUB_EVENT_PATH: join(dir, "event.json"),
    INPUT_MODE: "plan",
    INPUT_TOKEN: "stand-in",
  };
  await once(execFile(process.execPath, ["main.js"], { cwd: dir, env }), "close");

  expect(tunnels).toContain(host);
  expect(readFileSync(join(dir, "THIRD-PARTY-NOTICES.txt"), "utf8")).toMatch(/^@actions\/core \d.*\n\n.*MIT/m);
});
