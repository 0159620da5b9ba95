import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { builtCommand, cleanEnv, scratch } from "../support/repo.ts";
import { quickWorld } from "../world/scenario.ts";
import { createShop, page, style } from "../world/shop.ts";
import { cycle, editedRepo } from "./payloads.ts";

/** The official client on the built server. Anything but protocol on stdout fails the test. */
async function connect(cwd, env = {}) {
  const client = new Client({ name: "test", version: "1" });
  const errors = [];
  client.onerror = (error) => errors.push(error);
  const server = { command: process.execPath, args: [builtCommand, "mcp"], cwd, env: { ...cleanEnv, ...env } };
  await client.connect(new StdioClientTransport(server));
  onTestFinished(async () => {
    await client.close();
    expect(errors).toEqual([]);
  });
  const call = async (name, input = {}, options = {}) => {
    const result = await client.callTool({ name, arguments: input }, options);
    return result.isError ? { error: result.content[0].text } : result.structuredContent;
  };
  return { client, call };
}

test("an agent lists, selects, fails, fixes and passes, in a folder that it names", async () => {
  const repo = editedRepo(cycle("unit", `echo '{"not":"protocol"}'; cat; grep good app.txt`));
  const { call } = await connect(scratch());
  const directory = repo.dir;
  expect((await call("list", { directory })).cycles).toMatchObject([{ id: "unit", selected: null }]);
  expect((await call("select", { directory })).cycles).toMatchObject([{ selected: true, by: "always", result: null }]);

  repo.write({ "app.txt": "bad\n" });
  expect(await call("run", { directory })).toMatchObject({
    verdict: "BLOCK:unit:exit code 1",
    cycles: [{ output: expect.stringContaining("protocol") }],
  });
  expect(await call("status", { directory })).toMatchObject({ holds: false, needed: ["unit"] });

  repo.write({ "app.txt": "good again\n" });
  const progress = [];
  const onprogress = ({ message }) => progress.push(message);
  expect((await call("run", { directory }, { onprogress })).verdict).toBe("APPROVED");
  expect(progress).toContain("Running unit");
  expect((await repo.status()).holds).toBe(true);

  expect((await call("run", { directory, ids: ["nope"] })).error).toContain("Choose from: unit");
  expect((await call("run", { directory, id: "unit" })).error).toContain("id");
  expect((await call("status")).error).toContain("not in a git repository");
});

test("with no model, an agent skips a cycle that status offers it, and gives a reason", async () => {
  const repo = editedRepo(cycle("slow", "false", "When: The database changes"));
  const { call } = await connect(repo.dir);
  expect((await call("status")).skippable).toEqual([{ id: "slow", when: "The database changes" }]);
  const skip = [{ id: "slow", reason: "No table changed." }];
  expect((await call("run", { skip })).cycles[0]).toMatchObject({ selected: false, by: "agent", ...skip[0] });
  expect(await call("status")).toMatchObject({ holds: true, skipped: skip });
});

test.each(["cancels", "leaves"])("a client that %s ends the running cycle", async (how) => {
  const pidFile = join(scratch(), "pid");
  const repo = editedRepo(cycle("unit", `echo $$ > ${pidFile}.new; mv ${pidFile}.new ${pidFile}; sleep 600`));
  const { client, call } = await connect(repo.dir);
  const cancel = new AbortController();
  const running = call("run", {}, { signal: cancel.signal }).catch(() => "ended");
  await expect.poll(() => existsSync(pidFile), { timeout: 60_000 }).toBe(true);
  if (how === "cancels") cancel.abort();
  else await client.close();
  expect(await running).toBe("ended");
  const isAlive = () => {
    try {
      return process.kill(Number(readFileSync(pidFile, "utf8")), 0);
    } catch {
      return false;
    }
  };
  await expect.poll(isAlive, { timeout: 60_000 }).toBe(false);
  expect((await repo.status()).holds).toBe(false);
});

test("the flow tools say what to write next, and what its gate refuses", async () => {
  const repo = editedRepo();
  repo.commit();
  const { call } = await connect(repo.dir);
  expect((await call("flow_next")).text).toContain("flow start");
  expect((await repo.cli(["flow", "start", "Add an export"])).code).toBe(0);
  expect(await call("flow_next")).toMatchObject({ phase: "task", file: "TASK.md" });
  const report = await call("flow_check");
  expect(report.problems[0].file).toBe("TASK.md");
  expect(report).toEqual((await repo.cli(["flow", "check", "--json"])).json());
});

test("verified work is handed in to Check and no further, and a rejection comes back as feedback", async () => {
  const world = await quickWorld();
  const repository = createShop(world);
  const pull = repository.open({ ...page("Sale"), ...style("red") }, { draft: true, branch: "sale" });
  // failed-draft-is-rerun: marking it ready does not run a command again.
  world.runner.befall(/homepage/, "cancel");
  await world.settle();
  const clone = scratch();
  execFileSync("git", ["clone", "-q", "-b", "sale", repository.objects.dir, clone], { env: cleanEnv });
  const { client, call } = await connect(clone, {
    GITHUB_API_URL: world.github.url,
    GH_REPO: repository.fullName,
    GH_TOKEN: world.github.access.userToken("author"),
  });
  const names = (await client.listTools()).tools.map(({ name }) => name);
  expect(names).toEqual(["list", "select", "run", "status", "pull_request", "hand_in", "flow_next", "flow_check"]);

  expect(await call("pull_request")).toMatchObject({ pr: pull.number, column: "doing" });
  expect((await call("hand_in")).error).toContain("no receipt");
  expect(pull.draft).toBe(true);

  expect((await call("run")).verdict).toBe("NEEDS_CHECK");
  expect((await call("hand_in")).message).toContain("marked ready");
  expect(await world.settle(pull)).toMatchObject({ check: "pending", column: "check" });
  expect((await call("hand_in")).message).toContain("already handed in");

  pull.comment("/reject Red is hard to read", "reviewer");
  await world.settle();
  expect(await call("pull_request", { pr: pull.number })).toMatchObject({
    column: "todo",
    rejection: { reason: "Red is hard to read" },
  });
  expect((await call("hand_in")).error).toContain("rejected");
});
