import { execFile, spawnSync } from "node:child_process";
import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { copyProject } from "../support/project-copy.ts";
import { scratch } from "../support/repo.ts";
import { appDoor } from "../world/app-door.ts";
import { freePort, settingsFor, startServer } from "../world/app-server.ts";
import { worldForTest } from "../world/scenario.ts";
import { createShop, style } from "../world/shop.ts";
import { writeBaseImage } from "./base-image.ts";

const ISOLATION = ["--isolation", "chroot"];

test("the Dockerfile builds, and its server gates a pull request as a user who is not root", async () => {
  if (spawnSync("buildah", ["--version"]).error) throw new Error("buildah is not on PATH. Install it from Debian.");
  const dir = scratch();
  chmodSync(dir, 0o755);
  const store = ["--storage-driver", "vfs", "--root", join(dir, "images"), "--runroot", join(dir, "run")];
  const buildah = async (...args) => (await promisify(execFile)("buildah", [...store, ...args])).stdout.trim();

  writeBaseImage(join(dir, "base"));
  const base = await buildah("from", "scratch");
  await buildah("copy", base, join(dir, "base"), "/");
  await buildah("config", "--env", "PATH=/usr/local/bin:/usr/bin:/bin", base);
  await buildah("commit", "--rm", base, "stand-in-node");

  const { dir: context } = copyProject(join(dir, "project"));
  writeFileSync(join(context, ".env"), "WEBHOOK_SECRET=stays-out\n");
  // The OCI format has no place for a health check.
  const options = [...ISOLATION, "--pull-never", "--format", "docker", "--build-arg", "BASE=localhost/stand-in-node"];
  await buildah("build", ...options, "--tag", "app", context);
  const { config } = JSON.parse(await buildah("inspect", "--type", "image", "app")).Docker;
  const container = await buildah("from", "--pull-never", "app");
  const run = (env, ...command) => {
    const settings = Object.entries(env).flatMap(([name, value]) => ["--env", `${name}=${String(value)}`]);
    return ["run", ...ISOLATION, ...settings, container, "--", ...command];
  };
  const inside = (expression) => buildah(...run({}, "node", "-p", expression));
  expect(await inside("`${process.getuid()} ${fs.readdirSync('.')} ${fs.readdirSync('dist')}`")).toBe("1000 dist app");
  await expect(buildah(...run({}, ...config.Cmd))).rejects.toThrow("APP_ID is not set");

  const world = await worldForTest(appDoor);
  await world.gate.server.stop();
  const PORT = await freePort();
  const checkHealth = () => buildah(...run({ PORT }, ...config.Healthcheck.Test.slice(1)));
  await expect(checkHealth()).rejects.toThrow("ECONNREFUSED");

  const env = { ...settingsFor(world.github, world.gate.app), ...world.modelEnv, PORT };
  const server = await startServer({}, { cwd: dir, command: ["buildah", ...store, ...run(env, ...config.Cmd)] });
  // With chroot isolation the server has a process id of this machine's.
  const { pid } = await server.logs("Listening");
  onTestFinished(() => server.child.exitCode === null && process.kill(pid, "SIGKILL"));
  world.gate.server = server;
  await checkHealth();

  const pull = createShop(world).open(style("red"));
  expect((await world.settle(pull)).row("Visual check")).toContain("A style sheet changed");
  pull.comment("/approve", "reviewer");
  expect((await world.settle(pull)).check).toBe("success");
  process.kill(pid, "SIGTERM");
  expect(await server.ended).toBe(0);
}, 900_000);
