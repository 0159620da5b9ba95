import type { Change } from "../change/change.ts";
import type { Cycle } from "../rules/cycles/cycle.ts";

export interface Selection {
  id: string;
  selected: boolean;
  by: "forced" | "always" | "paths" | "model" | "fallback";
  /** One line for users. It may quote the model or a path, so show it as text. */
  reason: string;
  /** The changed path that made the cycle relevant, or "". */
  file: string;
}

export interface SelectionRequest {
  cycles: Cycle[];
  change: Change;
  /** Ids that a person asked for. */
  forced?: string[];
  send: "diff" | "paths" | "nothing";
  /** Where the model's settings come from, under the names of their environment variables. */
  env: Record<string, string | undefined>;
  /** The working tree whose state folder keeps the model's answers. */
  keepIn?: string;
}

export interface Usage {
  requests: number;
  inputTokens: number;
  outputTokens: number;
  ms: number;
}

export interface Selected {
  /** One for each cycle, in the same order. */
  selections: Selection[];
  /** Why anything fell back, with the remedy. */
  warnings: string[];
  usage: Usage;
}
