import { Argument, type Command, Option } from "commander";
import { UserError } from "../../base/problem.ts";
import { findRoot } from "../../change/git.ts";
import { diskTree } from "../../change/local-trees.ts";
import { ignoredFiles } from "../../local/ignored.ts";
import { loadConfig } from "../../rules/config/load-config.ts";
import { type AgentHost, HOSTS } from "../../tools/agents/hosts.ts";
import { installGitHook, uninstallGitHook } from "../../tools/agents/install/git-hook.ts";
import * as hooks from "../../tools/agents/install/install-hooks.ts";
import { type JsonFlag, printResult } from "../shared/flags.ts";

/** Cursor wants a limit in its settings. Each repository's `max-blocks` still ends the reminders sooner. */
const MOST_BLOCKS = 20;

type Named = (AgentHost | "git")[];

const agents = (otherwise: string) =>
  new Argument("[agent...]", `by default ${otherwise}; git is the pre-push hook`).choices([...HOSTS, "git"]);

/** The agents among the names, and whether git is all that was named. */
function sortOut(named: Named, { user }: hooks.InstallOptions) {
  const hosts = named.filter((name) => name !== "git");
  const withGit = named.includes("git");
  if (withGit && user) throw new UserError("The git hook belongs to one repository.", "Leave out --user, or git.");
  return { hosts, withGit, onlyGit: withGit && hosts.length === 0 };
}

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
    .option("--instructions", "also write a section in AGENTS.md, and the commands /verify and /review")
    .addOption(
      new Option(
        "--user",
        "in your own settings, for every repository that has cycles and from any subfolder",
      ).conflicts(["prompt", "instructions"]),
    )
    .action(async (named: Named, flags: hooks.InstallOptions & JsonFlag) => {
      const { hosts, withGit, onlyGit } = sortOut(named, flags);
      if (onlyGit && (flags.run || flags.prompt || flags.instructions))
        throw new UserError(
          "--run, --prompt and --instructions are for agents.",
          "Name an agent too, or leave them out.",
        );
      if (flags.user) return show(hooks.installHooks(process.cwd(), hosts, flags, MOST_BLOCKS), flags);
      const root = await findRoot(process.cwd());
      const forGit = withGit ? await installGitHook(root) : { files: [], notes: [] };
      if (onlyGit) return show(forGit, flags);
      const { config } = await loadConfig(diskTree(root));
      const installed = hooks.installHooks(root, hosts, flags, config.agents["max-blocks"]);
      const files = installed.files.map(({ file }) => file);
      const ignored = (await ignoredFiles(root, files)).map(({ message }) => message);
      const notes = [...new Set([...forGit.notes, ...installed.notes, ...ignored])];
      show({ files: [...forGit.files, ...installed.files], notes }, flags);
    });

  command
    .command("uninstall")
    .description("Remove what install added, and nothing else")
    .addArgument(agents("all"))
    .option("--user", "from your own settings")
    .action(async (named: Named, flags: hooks.InstallOptions & JsonFlag) => {
      const { hosts, withGit, onlyGit } = sortOut(named, flags);
      const root = flags.user ? process.cwd() : await findRoot(process.cwd());
      const files = onlyGit ? [] : hooks.uninstallHooks(root, hosts, flags);
      if (withGit || (named.length === 0 && !flags.user)) files.push(...(await uninstallGitHook(root, withGit)));
      show({ files, notes: files.length === 0 ? ["No hooks of ours were installed."] : [] }, flags);
    });
}
