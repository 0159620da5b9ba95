/** Stands in a word for what only running the command would tell, such as the output of `$(date)`. */
export const UNKNOWN = "\uFFFC";

/** One program that a command line would start. */
export interface Invocation {
  /** The program and its arguments, after expansion. */
  words: string[];
  cwd: string;
  /** Standard input. */
  input: string;
  /** A file's text as this program would find it: earlier parts of the line may have written it. */
  readFile(path: string): string;
  /** One of several readings of a wrapper's words, so the "program" may be an option's value or an argument. */
  guessed?: boolean;
  /** The folder in which an enclosing `verify-cycles done --` verifies first. */
  verifiedIn?: string;
}

/** Where a command line would run: on this disk, or in a repository that is known only by its paths. */
export interface Machine {
  env: Record<string, string | undefined>;
  resolve(cwd: string, path: string): string;
  exists(path: string): boolean;
  readFile(path: string): string;
  /** What a program prints, where the reader does not know it. */
  outputOf(invocation: Invocation): string;
}

/** `gh` for `/usr/bin/gh` and `gh.exe`; `task-master` for `task-master@latest`. */
export const programName = (word = ""): string => word.replace(/^.*[\\/]/s, "").replace(/\.(exe|cmd)$|(?<=.)@.*/is, "");

/** Thrown where following a command line would take too long. */
export class TooIntricate extends Error {}

/** Where one of our own commands stands among the words, however our program was started; -1 if nowhere. */
export const findSubcommand = (words: string[], name: string): number =>
  words.findIndex((word, index) => word === name && /^(verify-cycles|main\.js)$/.test(programName(words[index - 1])));
