import type { Command } from "commander";

/** The flags that `openProject` takes. */
export const addProjectFlags = (command: Command): Command =>
  command
    .option("--base <ref>", "the branch to compare with (default: origin/HEAD, else main or master)")
    .option("--head <ref>", "end the change at this commit, not at the working tree")
    .option("--cycles <dir>", "read the cycles from this folder");
