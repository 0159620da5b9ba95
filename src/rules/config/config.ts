import { MINUTE } from "../../base/duration.ts";
import type { Problem } from "../../base/problem.ts";
import { FLOW_DEFAULTS, type FlowSettings } from "./flow-settings.ts";

export const CONFIG_FILE = ".github/verify-cycles.yml";

/** The file's own keys. Durations are in milliseconds; people and teams have no leading @. */
export interface Config {
  check: "optional" | "required" | "disabled";
  /** Names or globs. Empty means the default branch. */
  branches: string[];
  forks: "hold" | "run" | "never";
  protect: string[];
  approval: {
    reviewers: number;
    approvers: string[];
    "allow-author": boolean;
    "require-sha": boolean;
    "require-ticks": boolean;
    reviews: boolean;
    "auto-approve-after": number | null;
  };
  model: { send: "diff" | "paths" | "nothing" };
  limits: { iterations: number; "no-progress": number };
  agents: { "receipt-ttl": number; "done-commands": string[]; "max-blocks": number; "leave-to-ci": string[] };
  flow: FlowSettings;
}

export interface LoadedConfig {
  /** Where there are problems: the defaults, with `model.send: nothing` and whatever `branches` could be read. */
  config: Config;
  problems: Problem[];
  /** What should be mended, but leaves the config usable. */
  warnings: Problem[];
}

export const DEFAULTS: Config = {
  check: "optional",
  branches: [],
  forks: "hold",
  protect: [],
  approval: {
    reviewers: 1,
    approvers: [],
    "allow-author": false,
    "require-sha": false,
    "require-ticks": false,
    reviews: false,
    "auto-approve-after": null,
  },
  model: { send: "diff" },
  limits: { iterations: 5, "no-progress": 3 },
  agents: {
    "receipt-ttl": 30 * MINUTE,
    "done-commands": ["task-master set-status .*done", "gh pr (create|ready|merge)"],
    "max-blocks": 3,
    "leave-to-ci": [],
  },
  flow: FLOW_DEFAULTS,
};
