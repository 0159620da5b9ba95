import { lineWith, type Problem } from "../base/problem.ts";
import { CONFIG_FILE, type Config } from "./config/config.ts";
import { type Cycle, commandsOf } from "./cycles/cycle.ts";
import { excludes, matchPaths } from "./globs/match-paths.ts";
import { scriptsOf } from "./scripts/scripts.ts";

interface Workspace {
  /** Every file that git tracks or would add. */
  paths: string[];
  exists(path: string): boolean;
  configText: string;
}

/** Likely slips that may also be right: a build can make a script, and a glob can wait for its first file. */
export function findHints(cycles: Cycle[], config: Config, workspace: Workspace): Problem[] {
  const matchesNothing = (glob: string) => !excludes(glob) && !workspace.paths.some(matchPaths([glob]));
  const missesSubfolders = (glob: string, _: number, globs: string[]) =>
    /^[^!].*\/\*$/.test(glob) && !workspace.paths.filter(matchPaths([`${glob}/*`])).every(matchPaths(globs));
  const inConfig = (part: string, message: string) => ({
    file: CONFIG_FILE,
    line: lineWith(workspace.configText, part),
    message,
  });

  const inCycles = cycles.flatMap(({ file, text, paths, run, local, when, always }) => {
    const hint = (part: string, message: string) => ({ file, line: lineWith(text, part), message });
    const missing = commandsOf({ run, local })
      .flatMap(scriptsOf)
      .filter((script) => !workspace.exists(script));
    const undecided = config.model.send === "nothing" && when !== null && !always && paths.length === 0;
    return [
      ...paths
        .filter(matchesNothing)
        .map((glob) => hint(glob, `"${glob}" matches no file. Paths start at the repository's root.`)),
      ...paths
        .filter(missesSubfolders)
        .map((glob) => hint(glob, `"${glob}" leaves out the subfolders. For all below, write "${glob}*".`)),
      ...missing.map((script) => hint(script, `${script} does not exist. Create it, unless an earlier command does.`)),
      ...(undecided
        ? [hint(when, 'With "send: nothing" no model reads "When:", so every change selects this. Add "Paths:".')]
        : []),
    ];
  });
  const unknown = config.agents["leave-to-ci"].filter((id) => !cycles.some((cycle) => cycle.id === id));
  return [
    ...inCycles,
    ...config.protect.filter(matchesNothing).map((glob) => inConfig(glob, `"${glob}" in "protect" matches no file.`)),
    ...unknown.map((id) => inConfig(id, `"${id}" in "agents.leave-to-ci" is no cycle's id. See "verify-cycles list".`)),
  ];
}
