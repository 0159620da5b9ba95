import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createRepo, scratch } from "../support/warm-repo.ts";
import { plan, TASK } from "./artifacts.mjs";
import { relayedAgent } from "./relayed-agent.ts";

/** Passes until a file named `broken` appears. */
export const GATE = "test ! -s broken";

export const runFolder = (id = "first") => `.github/agent-state/runs/${id}`;

/**
 * A repository with a started run whose four agents follow `script`, which holds a list of turns for each of
 * TASK.md, PLAN.md, plan critic, implementer, critic and reporter. The task and the plan have passed their gates already,
 * unless `planned` is false.
 */
export async function scriptedRun(script = {}, { flow = {}, files = {}, planned = true } = {}) {
  const folder = scratch();
  writeFileSync(join(folder, "script"), JSON.stringify(script));
  writeFileSync(join(folder, "calls"), "");
  const command = relayedAgent(folder)
    .map((word) => `'${word}'`)
    .join(" ");
  const agents = { planner: command, implementer: command, critic: command, reporter: command, ...flow.agents };
  const config = JSON.stringify({ flow: { "quality-gates": [GATE], ...flow, agents } });
  const repo = createRepo({ ".github/verify-cycles.yml": config, ...files });
  await repo.cli(["flow", "start", "Add the greeting", "--run-id", "first"]);
  const text = planned === true ? plan() : planned;
  if (planned) repo.write({ "TASK.md": TASK, "PLAN.md": text, [`${runFolder()}/accepted/PLAN.md`]: text });

  const calls = () =>
    readFileSync(join(folder, "calls"), "utf8")
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  return {
    ...repo,
    calls,
    names: () => calls().map(({ name }) => name),
    read: (path) => readFileSync(join(repo.dir, path), "utf8"),
    run: async (options) => (await repo.cli(["flow", "run", "--json"], options)).json(),
    check: async () => (await repo.cli(["flow", "check", "--json"])).json(),
  };
}

export const messages = (report) => report.problems.map(({ file, message }) => `${file}: ${message}`).join("\n");
