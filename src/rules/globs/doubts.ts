import { clip } from "../../base/text.ts";
import type { Tree } from "../../change/tree.ts";
import { excludes, isTooLong, patternOf } from "./match-paths.ts";

/** Each can cost a request. */
const MAX_LOOK_UPS = 20;

const unpaired = (glob: string) =>
  ["{}", "[]", "()"].some(([open = "", close = ""]) => glob.split(open).length !== glob.split(close).length);
const outsideGroups = (glob: string) => glob.replace(/\\[ ,]|\[[^[\]]*\]/g, "_").replace(/[{(].*[})]/s, "_");

/** Signs that a glob would not match what its writer meant, each with the remedy. */
const SIGNS: [(glob: string) => boolean, string][] = [
  [(glob) => glob.includes("\uFFFD"), "has lost characters, since the file is not UTF-8."],
  [(glob) => unpaired(glob.replace(/\\.|\[[[\]]\]/g, "")), "has brackets or braces that do not pair up."],
  [
    (glob) => /^\^|\$$|(?:^|\/)\.\*\/|\w\/\.\*$|\\[A-Za-z.]|\(\?|\.\+/.test(glob),
    "looks like a regular expression. Write a glob, such as src/**/*.py.",
  ],
  [
    (glob) =>
      /\$\{|\$[A-Z_]+\/|%\w+%|^~|:|\/\/|(?:^|\/)\.{1,3}(?:\/|$)|\d\d\.\.|\.\.\d\d|[+*!]\([^)]*[+*!]\(/.test(glob),
    "has a form that is not supported. Write a glob from the repository's root, such as src/**/*.py.",
  ],
  [
    (glob) =>
      /(?<!\\)\s|[\p{Cc}\p{Cf}"`“”‘’<>…–—]|^['#!](?!\()|[.!]$|^(?:all|any|always|everything)$/iu.test(glob) ||
      /[,;|，、]/.test(outsideGroups(glob)),
    "may be words, or several globs. Give each glob alone, as an item of a list, and write ? for a space in a name.",
  ],
];

const signIn = (pattern: string) => SIGNS.find(([shows]) => shows(pattern))?.[1];

/** The first of the globs that cannot be read with certainty, and why. */
export async function findDoubt(globs: string[], tree?: Tree): Promise<{ glob: string; message: string } | undefined> {
  let lookUps = 0;
  for (const glob of globs) {
    const doubt = (why: string) => ({ glob, message: `"${clip(glob, 80)}" ${why}` });
    if (isTooLong(glob)) return doubt("is too long for one glob. Split it.");
    if (excludes(glob) && glob.includes("!(")) return doubt("negates twice. Say what it should match.");
    // Before the backslashes of a regular expression pass for those of Windows.
    const pattern = /\.[*+]\\\.|\\\.\w+\$/.test(glob) ? glob : patternOf(glob);
    const sign = signIn(pattern);
    if (sign && !(tree && ++lookUps <= MAX_LOOK_UPS && (await isRealName(pattern, tree)))) return doubt(sign);
  }
  return undefined;
}

/** `My App/**` is beyond doubt if the repository has such a folder. */
async function isRealName(pattern: string, tree: Tree): Promise<boolean> {
  const parts = pattern.split("/");
  const last = parts.findLastIndex(signIn);
  if (last === -1 || parts.some((part) => /^\.{0,2}$/.test(part))) return false;
  return (await tree.list(parts.slice(0, last).join("/"))).some(({ name }) => name.normalize() === parts[last]);
}
