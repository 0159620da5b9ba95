import type { Command } from "commander";

/** In the order of `--help`. Each has a file of its name in commands/, loaded only when it is used. */
export const COMMANDS = {
  init: "Set this repository up: starter cycles and workflows",
  new: "Write one cycle",
  list: "Show the cycles as parsed",
  lint: "Find problems in the cycles and the config",
  select: "Say which cycles this change calls for, and run nothing",
  run: "Select, run the commands, show the checklists and write the receipt",
  replay: "Try selection on past commits",
  doctor: "Find what would leave the check stuck or weak",
  explain: "Say why a pull request's check is as it is",
  feedback: "Show the rejection and the failures to fix on a pull request",
  board: "Show open pull requests under Todo, Doing, Check and Done",
  status: "Say whether the receipt holds for this working tree",
  done: "Verify, then run a command only on a pass",
  hooks: "Install or uninstall the hooks of coding agents and of git",
  hook: "Answer a coding agent's hook",
  mcp: "Serve the cycles to a coding agent over MCP",
  flow: "Take a request through task, plan, implementation and report",
};

export interface CommandFile {
  /** Adds the flags and the action. */
  define(this: void, command: Command): void;
  /** What `--help` says below the flags. */
  HELP?: string;
}
