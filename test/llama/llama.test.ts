// A real llama-server with a model that understands nothing. This proves the protocol, not the quality of selection.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { lines } from "../select/support.ts";
import { createRepo, scratch } from "../support/repo.ts";

const KEY = "key-of-the-test-server";

if (spawnSync("llama-server", ["--version"]).error) {
  throw new Error("llama-server is not on PATH. Install it with: micromamba install -c conda-forge 'llama.cpp=*=cpu*'");
}

async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function startLlama(...flags) {
  const file = join(scratch(), "tiny.gguf");
  execFileSync(process.execPath, [join(import.meta.dirname, "tiny-gguf.mjs"), file]);
  const port = await freePort();
  const fixed = "--host 127.0.0.1 --offline --no-webui --chat-template chatml -c 16384 -np 1 -t 1 --seed 1".split(" ");
  const server = spawn("llama-server", ["-m", file, "--port", port, "--api-key", KEY, ...fixed, ...flags], {
    stdio: "ignore",
  });
  onTestFinished(() => void server.kill());
  const url = `http://127.0.0.1:${port}`;
  await vi.waitFor(async () => expect((await fetch(`${url}/health`)).ok).toBe(true), { timeout: 60_000 });
  return { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: KEY, VERIFY_CYCLES_MODEL_TIMEOUT: "240" };
}

async function select(env, source = "signIn();\n") {
  const repo = createRepo({ ".claude/verify-cycles/login.md": "# Login\n\nWhen: Signing in changes\n" });
  repo.write({ "login.js": source });
  return (await repo.cli(["select", "--json"], { env })).json();
}

const fellBack = (reason, remedy) => ({
  cycles: [{ selected: true, by: "fallback", reason: expect.stringMatching(reason) }],
  warnings: [expect.stringContaining(remedy)],
});

test("a valid answer decides, and its tokens are counted", async () => {
  const report = await select(await startLlama());
  expect(report).toMatchObject({ cycles: [{ id: "login", by: "model" }], warnings: [] });
  expect(report.usage.inputTokens).toBeGreaterThan(1000);
});

test("a wrong key selects", async () => {
  const report = await select({ ...(await startLlama()), OPENAI_API_KEY: "another-key" });
  expect(report).toMatchObject(fellBack(/401/, "Check OPENAI_API_KEY"));
});

test("an overlong prompt selects", async () => {
  const source = lines(2000, (line) => `signIn(${line});`);
  expect(await select(await startLlama(), source)).toMatchObject(fellBack(/400.*context/, "REQUEST_CHARS"));
});

test("a cut-off selects", async () => {
  expect(await select(await startLlama("--n-predict", "10"))).toMatchObject(fellBack(/cut off/, "longer answers"));
});
