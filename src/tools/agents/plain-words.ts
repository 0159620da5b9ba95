import { resolve } from "node:path";
import { type Invocation, programName, UNKNOWN } from "../../base/shell/invocation.ts";

/** An invocation of gh or git with its subcommand first, as a pattern in `done-commands` would name it. */
export function inPlainWords(invocation: Invocation): Invocation {
  const [program, subcommand = ""] = invocation.words;
  if (programName(program) === "git") return plainGit(invocation);
  const isGh = programName(program) === "gh" || (program === UNKNOWN && /^(pr|issue|api)$/.test(subcommand));
  return isGh ? plainGh(invocation) : invocation;
}

/** `gh -R owner/name pr new` is `gh pr create`, and so is `$GH pr create` where we cannot see the variable. */
function plainGh(invocation: Invocation): Invocation {
  const args = invocation.words.slice(1);
  const repo = args.findIndex((word, index) => index < 2 && /^(-R|--repo)/.test(word));
  if (repo >= 0) args.push(...args.splice(repo, /^(-R|--repo)$/.test(args[repo] ?? "") ? 2 : 1));
  if (args[1] === "new") args[1] = "create";
  return { ...invocation, words: ["gh", ...args] };
}

const TAKES_VALUE = /^(-C|-c|--git-dir|--work-tree|--namespace|--config-env|--attr-source)$/;

/** `git -C app -c a=b push` is `git push`, in the folder `app`. */
function plainGit(invocation: Invocation): Invocation {
  const args = invocation.words.slice(1);
  let { cwd } = invocation;
  while (args[0]?.startsWith("-")) {
    const [option = "", attached] = args.shift()?.split(/=(.*)/s) ?? [];
    const value = attached ?? (TAKES_VALUE.test(option) ? args.shift() : undefined);
    if (value && /^(-C|--git-dir|--work-tree)$/.test(option)) cwd = resolve(cwd, value);
  }
  return { ...invocation, cwd, words: ["git", ...args] };
}
