import { Argument, type Command, Option } from "commander";
import { findRoot } from "../../change/git.ts";
import { diskTree } from "../../change/local-trees.ts";
import { ignoredFiles } from "../../local/ignored.ts";
import { loadConfig } from "../../rules/config/load-config.ts";
import { type AgentHost, HOSTS } from "../../tools/agents/hosts.ts";
import * as hooks from "../../tools/agents/install/install-hooks.ts";
import { type JsonFlag, printResult } from "../shared/flags.ts";

/** Cursor wants a limit in its settings. Each repository's `max-blocks` still ends the reminders sooner. */
const MOST_BLOCKS = 20;

const agents = (otherwise: string) => new Argument("[agent...]", `by default ${otherwise}`).choices(HOSTS);

function show(installed: hooks.Installed, flags: JsonFlag): void {
  const lines = [...installed.files.map(({ file, action }) => `${action.padEnd(9)} ${file}`), ...installed.notes];
  printResult(flags, installed, lines.join("\n"));
}

export function define(command: Command): void {
  command
    .command("install")
    .description("Add the hooks to the agents' settings in this repository, or to your own")
    .addArgument(agents("those that the repository uses"))
    .option("--run", "have the stop hook run the cycles itself")
    .addOption(new Option("--prompt", "the weaker kind: a model judges what the agent says").conflicts("run"))
    .option("--instructions", "also write a section in AGENTS.md and, for Cursor, a rule and a command")
    .addOption(
      new Option(
        "--user",
        "in your own settings, for every repository that has cycles and from any subfolder",
      ).conflicts(["prompt", "instructions"]),
    )
    .action(async (hosts: AgentHost[], flags: hooks.InstallOptions & JsonFlag) => {
      if (flags.user) return show(hooks.installHooks(process.cwd(), hosts, flags, MOST_BLOCKS), flags);
      const root = await findRoot(process.cwd());
      const { config } = await loadConfig(diskTree(root));
      const installed = hooks.installHooks(root, hosts, flags, config.agents["max-blocks"]);
      const files = installed.files.map(({ file }) => file);
      const ignored = (await ignoredFiles(root, files)).map(({ message }) => message);
      show({ ...installed, notes: [...installed.notes, ...ignored] }, flags);
    });

  command
    .command("uninstall")
    .description("Remove what install added, and nothing else")
    .addArgument(agents("all"))
    .option("--user", "from your own settings")
    .action(async (hosts: AgentHost[], flags: hooks.InstallOptions & JsonFlag) => {
      show(hooks.uninstallHooks(flags.user ? process.cwd() : await findRoot(process.cwd()), hosts, flags), flags);
    });
}
