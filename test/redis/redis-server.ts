import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { freePort, until } from "../world/app-server.ts";

/** A real Redis on loopback that keeps nothing on disk, so `stop()` and `start()` bring it back empty. */
export async function startRedis() {
  if (spawnSync("redis-server", ["--version"]).error) {
    throw new Error("redis-server is not on PATH. Install it from Debian or conda-forge, as .ci/run does.");
  }
  const port = await freePort();
  let child;
  let ended;
  const redis = {
    url: `redis://127.0.0.1:${port}`,
    async start() {
      child = spawn("redis-server", ["--bind", "127.0.0.1", "--port", String(port), "--save", ""], { cwd: tmpdir() });
      ended = once(child, "close");
      let output = "";
      child.stdout.on("data", (text) => (output += text));
      await until(() => output.includes("Ready to accept connections") || child.exitCode !== null, "Redis is up");
      if (child.exitCode !== null) throw new Error(`Redis did not start:\n${output}`);
    },
    stop() {
      child.kill("SIGKILL");
      return ended;
    },
  };
  await redis.start();
  return redis;
}
