// Whether the workflow that `init` writes could run a make target.

import { callsOf } from "../../rules/scripts/calls.ts";
import { commandsFor } from "../../rules/scripts/task-files.ts";

/** What GitHub's runners have, or a toolchain's set-up steps bring. */
const INSTALLED = new Set(
  `[ awk bash cat cd chmod command cp cut diff docker echo env exit export false find git grep head ls make mkdir mv printf
  pwd rm sed set sh sleep sort tail tar tee test touch tr true uniq wc which xargs curl jq cc c++ gcc g++ clang cmake ctest
  go gofmt cargo rustc rustup node npm npx python python3 pip pipx java mvn gradle ruby bundle`.split(/\s+/),
);

/** The programs that a target calls and nothing installs. `installs` is what the set-up steps say. */
export function missingPrograms(makefile: string, target: string, installs: string): string[] {
  const commands = commandsFor(makefile, [target]);
  const installing = [installs, ...commands.filter((line) => /\binstall\b/.test(line))].join(" ").split(/[^\w-]+/);
  const programs = commands.flatMap((line) => callsOf(line)).map(({ words: [program = ""] }) => program);
  const isMissing = (program: string) =>
    /^[a-z][\w-]*$/.test(program) && !INSTALLED.has(program) && !installing.includes(program);
  return [...new Set(programs.filter(isMissing))];
}
