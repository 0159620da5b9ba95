import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CONFIG_FILE } from "../../rules/config/config.ts";
import { CYCLE_FOLDERS } from "../../rules/cycles/cycle.ts";
import { reference } from "./toolchain.ts";

interface Settings {
  action: string;
  /** GitHub Enterprise Server knows neither `cache-mode` nor `queue`. */
  ghes: boolean;
  defaultBranch: string;
  /** Steps that install the toolchain, as YAML without indent. */
  setup: string[];
  /** The names of the workflows whose checks a cycle may wait for. */
  listensTo: string[];
}

/** The build copies templates/ to beside the command. */
const template = (name: string) => readFileSync(join(import.meta.dirname, "templates", `${name}.yml`), "utf8");
const quoted = (values: string[]) => `[${values.map((value) => JSON.stringify(value)).join(", ")}]`;

/** Puts a value in place of each {{name}}. One that has a line to itself takes that line's indent, or leaves no line. */
function fill(name: string, { action, ghes, setup }: Settings, own: Record<string, string> = {}): string {
  const values: Record<string, string> = { action: reference(action), setup: setup.join("\n"), ...own };
  const text = ghes ? template(name).replace(/^ *(?:cache-mode|queue):.*\n/gm, "") : template(name);
  return text.replace(/^( +)\{\{(\w+)\}\}\n|\{\{(\w+)\}\}/gm, (_, indent: string, block: string, inline?: string) =>
    inline ? String(values[inline]) : String(values[block]).replace(/(.+)\n?/g, `${indent}$1\n`),
  );
}

export const gateWorkflow = (settings: Settings) =>
  fill("gate", settings, {
    workflows: quoted(["Verify cycles doorbell", ...settings.listensTo]),
    branches: quoted([settings.defaultBranch]),
    paths: quoted([...CYCLE_FOLDERS.map((folder) => `${folder}/**`), CONFIG_FILE]),
    concurrency: fill("concurrency", settings),
    // Without `queue`, a job that waits cancels the one before it. That one's report would then cancel the newer plan.
    notCancelled: settings.ghes ? " && needs.plan.result != 'cancelled'" : "",
    runJob: fill("run-job", settings, {
      from: "needs.plan.outputs",
      rules:
        "${{ needs.plan.outputs.head && needs.plan.outputs.rules }} # with no head, the wrong commit is checked out",
      checkout:
        "\n      allow-unsafe-pr-checkout: true # the gate decides which forks run. For none, set `forks: never` in its config",
    }),
  });

export const doorbellWorkflow = () => template("doorbell");

export function runnerWorkflow(settings: Settings): string {
  const runJob = fill("run-job", settings, { from: "inputs", rules: "${{ inputs.rules }}", checkout: "" });
  return fill("runner", settings, { runJob });
}
