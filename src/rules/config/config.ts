import { MINUTE } from "../../base/duration.ts";
import type { Problem } from "../../base/problem.ts";
import { FLOW_DEFAULTS } from "./flow-settings.ts";

export { CONFIG_FILE } from "../../base/config-file.ts";

/** `codeowners` says that `approval.approvers` has that word without an @. */
export type Config = typeof DEFAULTS & { codeowners?: true };

export interface LoadedConfig {
  /** Where there are problems: the defaults, `model.send: nothing`, and what could be read of the stricter settings. */
  config: Config;
  problems: Problem[];
  /** What should be mended, but leaves the config usable. */
  warnings: Problem[];
}

/** The file's own keys. Durations are in milliseconds; people and teams have no leading @. */
export const DEFAULTS = {
  check: "optional" as "optional" | "required" | "disabled",
  /** Names or globs. Empty means the default branch. */
  branches: [] as string[],
  /** Null means the usual one. */
  base: null as string | null,
  forks: "hold" as "hold" | "run" | "never",
  protect: [] as string[],
  "carry-over": false,
  approval: {
    reviewers: 1,
    approvers: [] as string[],
    "allow-author": false,
    "require-sha": false,
    "require-ticks": false,
    reviews: false,
    "auto-approve-after": null as number | null,
  },
  model: { send: "diff" as "diff" | "paths" | "nothing" },
  limits: { iterations: 5, "no-progress": 3 },
  agents: {
    "receipt-ttl": 30 * MINUTE,
    "done-commands": ["task-master set-status .*done", "gh pr (create|ready|merge)"],
    "max-blocks": 3,
    "leave-to-ci": [] as string[],
  },
  flow: FLOW_DEFAULTS,
};
