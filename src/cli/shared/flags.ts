// The flags that several commands share, each ready to spread into `.option()`.
import type { Skip } from "../../local/agent-skips.ts";

export const BASE_FLAG = [
  "--base <ref>",
  "the branch to compare with (default: the config's base, origin/HEAD, main or master)",
] as const;
export const HEAD_FLAG = ["--head <ref>", "use this commit in place of the working tree"] as const;
export const CYCLES_FLAG = ["--cycles <dir>", "read the cycles from this folder"] as const;
export const SKIP_FLAG = [
  "--skip <id=reason>",
  "with no model set up: skip a cycle that the change cannot affect, and say why (repeatable)",
  (text: string, earlier: Skip[] = []): Skip[] => {
    const [id = "", reason = ""] = text.split(/[=:](.*)/s);
    return [...earlier, { id: id.trim(), reason }];
  },
] as const;
export const PULL_ARGUMENT = ["[pr]", "its number or address (default: this branch's)"] as const;
export type JsonFlag = { json?: boolean };

/** What `--json` leaves on stdout, with nothing else. */
export const printJson = (value: object): void => console.log(JSON.stringify(value, null, 2));

/** Prints a command's result, as JSON or as text. */
export const printResult = ({ json }: JsonFlag, result: object, text: string): void =>
  json ? printJson(result) : console.log(text);
