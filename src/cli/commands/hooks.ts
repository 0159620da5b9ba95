import { Argument, type Command, Option } from "commander";
import { findRoot } from "../../change/git.ts";
import { diskTree } from "../../change/local-trees.ts";
import { ignoredFiles } from "../../local/ignored.ts";
import { loadConfig } from "../../rules/config/load-config.ts";
import { type AgentHost, HOSTS } from "../../tools/agents/hosts.ts";
import {
  type Installed,
  type InstallOptions,
  installHooks,
  uninstallHooks,
} from "../../tools/agents/install/install-hooks.ts";
import { JSON_FLAG, type JsonFlag, printJson } from "../shared/flags.ts";

const agents = (otherwise: string) => new Argument("[agent...]", `by default ${otherwise}`).choices(HOSTS);

function show(installed: Installed, json?: boolean): void {
  const lines = [...installed.files.map(({ file, action }) => `${action.padEnd(9)} ${file}`), ...installed.notes];
  if (json) printJson(installed);
  else console.log(lines.join("\n"));
}

export function define(command: Command): void {
  command
    .command("install")
    .description("Add the stop and shell hooks to the agents' settings in this repository")
    .addArgument(agents("those that the repository uses"))
    .option("--run", "have the stop hook run the cycles itself")
    .addOption(new Option("--prompt", "the weaker kind: a model judges what the agent says").conflicts("run"))
    .option("--instructions", "also write a section in AGENTS.md and, for Cursor, a rule and a command")
    .option(...JSON_FLAG)
    .action(async (hosts: AgentHost[], flags: InstallOptions & JsonFlag) => {
      const root = await findRoot(process.cwd());
      const { config } = await loadConfig(diskTree(root));
      const installed = installHooks(root, hosts, flags, config.agents["max-blocks"]);
      const ignored = await ignoredFiles(
        root,
        installed.files.map(({ file }) => file),
      );
      show({ ...installed, notes: [...installed.notes, ...ignored.map(({ message }) => message)] }, flags.json);
    });

  command
    .command("uninstall")
    .description("Remove what install added, and nothing else")
    .addArgument(agents("all"))
    .option(...JSON_FLAG)
    .action(async (hosts: AgentHost[], { json }: JsonFlag) => {
      show(uninstallHooks(await findRoot(process.cwd()), hosts), json);
    });
}
