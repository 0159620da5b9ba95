import { posix } from "node:path";
import { decodeText } from "../../base/decode.ts";
import { shellWord } from "../../base/shell/shell-word.ts";
import type { Tree } from "../../change/tree.ts";
import type { Cycle } from "../cycles/cycle.ts";
import { joinPath } from "../cycles/links.ts";
import { matchPaths } from "../globs/match-paths.ts";
import { type Call, callsOf, resolvePath } from "./calls.ts";
import { isRunBy, type PackageCall, readPackageCall, scriptsIn } from "./package-scripts.ts";
import { guessesIn, scriptsOf, scriptsStartedBy } from "./scripts.ts";
import { commandsFor, includesOf, readTaskCall, type TaskCall } from "./task-files.ts";

type Trees = { before: Tree; after: Tree };

const NEVER_A_SCRIPT = /\.(?:md|mdx|rst|adoc|png|jpe?g|gif|svg|webp|ico|pdf|s?css|html|lock|snap|woff2?)$/i;
const LOOKS_LIKE_A_SCRIPT = /\.(?:ba)?sh$|\/(?:scripts?|bin|tools)\/|\/Makefile$/;
/** Shell scripts are followed into what they start. The wrappers of Gradle and Maven start nothing of ours. */
const SHELL_SCRIPT = /\.(?:(?:ba|z)?sh|txt)$|(?:^|\/)(?!gradlew$|mvnw$)[^./]+$/;
const WILDCARD = /[*?[{]/;
/** Past this many commands and scripts we stop following them, and every changed file counts. */
const MAX_STEPS = 5000;
/** Settings of .npmrc that decide what running a script does. */
const SCRIPT_SETTINGS = /^\s*(?:script-shell|ignore-scripts|node-options|if-present|workspaces?)\b.*/gm;

/**
 * What this change does to the scripts that the cycles' commands start. The walk follows the old text: it leads to the
 * same places as the new one up to the first difference, and that is reported.
 */
export async function changedScripts(cycles: Cycle[], paths: string[], trees: Trees): Promise<string[]> {
  const commands = cycles.flatMap((cycle) => cycle.run);
  // Following commands further costs reads, which a change to documents and images does not need.
  if (paths.every((path) => NEVER_A_SCRIPT.test(path))) {
    const started = new Set(commands.flatMap(scriptsOf));
    return paths.filter((path) => started.has(path));
  }
  const search = new Search(paths, trees);
  await Promise.all(commands.map((command) => search.command(command, "")));
  return [...search.found].sort();
}

class Search {
  readonly found = new Set<string>();
  readonly #paths: string[];
  readonly #changed: Set<string>;
  readonly #trees: Trees;
  readonly #visited = new Set<string>();
  readonly #texts = new Map<string, Promise<string | null>>();

  constructor(paths: string[], trees: Trees) {
    this.#paths = paths;
    this.#changed = new Set(paths);
    this.#trees = trees;
  }

  async command(text: string, folder: string | null, script?: string): Promise<void> {
    if (!this.#isNew([text, folder, script])) return;
    if (this.#visited.size > MAX_STEPS) return void this.#report(["**"]);
    const calls = callsOf(text, folder, script).flatMap((call) => [call, ...guessesIn(call)]);
    await Promise.all(calls.map((call) => this.#call(call)));
  }

  async #call(call: Call): Promise<void> {
    const { words, folder } = call;
    const [program = ""] = words;
    const packageCall = readPackageCall(call);
    const taskCall = readTaskCall(call);
    await Promise.all([
      ...scriptsStartedBy(call).map((path) => this.#script(path, folder)),
      packageCall && this.#packages(packageCall),
      taskCall && this.#tasks(taskCall),
      this.#possibleProgram(program, folder),
      // As in `concurrently "a b" "c d"` and `trap "a b" EXIT`.
      /\s/.test(program) && this.command(program, folder),
    ]);
  }

  /** A word that may be a program or only an argument counts if the file that it names is a script. */
  async #possibleProgram(word: string, folder: string | null): Promise<void> {
    const path = resolvePath(folder, word) ?? "";
    const mayLeadOn = word.includes("/") && !path.includes("*") && SHELL_SCRIPT.test(path);
    const here = mayLeadOn || this.#changed.has(path) ? [path] : [];
    // What is not in this folder may be on PATH, in a container's copy, or in a folder that we lost track of.
    const end = `/${word.replace(/^(?:\.\.?\/)+/, "")}`;
    const alike = /[./]/.test(word)
      ? this.#paths.filter((one) => `/${one}`.endsWith(end) || end.endsWith(`/${one}`))
      : [];
    const isMissing = alike.length > 0 && (path === "" || (await this.#read("before", path)) === null);
    for (const file of isMissing ? [...here, ...alike] : here) {
      if (await this.#isProgram(file)) await this.#script(file, folder);
    }
  }

  async #isProgram(path: string): Promise<boolean> {
    if (/\.(?:ba|z)?sh$/.test(path)) return true;
    return ((await this.#read("before", path)) ?? (await this.#read("after", path)))?.startsWith("#!") ?? false;
  }

  /** A script, or all that a pattern or a folder may stand for. */
  async #script(pattern: string, folder: string | null): Promise<void> {
    if (!this.#isNew([pattern, folder])) return;
    const matches = matchPaths([`./${pattern}`]);
    const start = parentOf(pattern.split(WILDCARD)[0] ?? "");
    const beside = WILDCARD.test(pattern) ? await this.#trees.before.list(start) : [];
    const files = [...this.#paths, ...beside.map(({ name }) => joinPath(start, name))].filter(matches);
    for (const path of new Set(WILDCARD.test(pattern) ? files : [pattern, ...files])) {
      // A folder, or `./$name`, does not say which of the files are scripts.
      if (path !== pattern && !/\.\w+$/.test(pattern) && !(await this.#isProgram(path))) continue;
      if (this.#changed.has(path)) this.found.add(path);
      else if (SHELL_SCRIPT.test(path)) await this.#follow(path, folder);
    }
  }

  async #follow(path: string, folder: string | null): Promise<void> {
    const text = await this.#read("before", path);
    if (text === null || /^#!(?!.*sh\b)/.test(text)) return;
    // A link reads as its target, which is relative to the link's own folder.
    const link = /^\S+$/.test(text) && resolvePath(parentOf(path), text);
    await Promise.all([link && this.#script(link, folder), this.command(text, folder, path)]);
  }

  async #tasks({ folder, files, targets }: TaskCall): Promise<void> {
    if (!this.#isNew([files, targets, folder]) || this.#report(files)) return;
    for (const file of files) {
      if ((await this.#read("before", file)) === null) continue;
      const commands = commandsFor(await this.#withIncludes(file, folder), targets);
      await Promise.all(commands.map((line) => this.command(line, folder)));
      return;
    }
  }

  /** The text of a Makefile and of all that it takes in. */
  async #withIncludes(first: string, folder: string): Promise<string> {
    const files = new Set([first]);
    let all = "";
    for (const file of files) {
      const text = (await this.#read("before", file)) ?? "";
      all += `${text}\n`;
      for (const name of includesOf(text)) {
        const included = resolvePath(folder, name);
        if (included && !this.#report([included])) files.add(included);
      }
    }
    return all;
  }

  async #packages(call: PackageCall): Promise<void> {
    if (!this.#isNew(call)) return;
    const folders = call.workspaces.length > 0 ? this.#touchedPackages() : [call.folder];
    await Promise.all([
      ...folders.map((folder) => this.#package(folder, call)),
      this.#npmrc(joinPath(call.folder, ".npmrc")),
    ]);
  }

  async #package(folder: string, call: PackageCall): Promise<void> {
    const file = joinPath(folder, "package.json");
    const [oldText, newText] = await Promise.all([this.#read("before", file), this.#read("after", file)]);
    // A package manager looks for package.json in the folders above too.
    if (oldText === null && folder !== "" && call.workspaces.length === 0) await this.#package(parentOf(folder), call);
    // A package that is new cannot weaken the others of its workspace.
    if (oldText === null && call.workspaces.length > 0) return;

    const before = scriptsIn(oldText, folder, call.workspaces);
    const after = scriptsIn(newText, folder, call.workspaces);
    const names = [...new Set([...before.keys(), ...after.keys()])].filter((name) =>
      call.names.some((wanted) => isRunBy(name, wanted)),
    );
    if (names.length === 0) await this.command(call.otherwise.map(shellWord).join(" "), folder);
    await Promise.all(
      names.map(async (name) => {
        if (before.get(name) === after.get(name)) await this.command(before.get(name) ?? "", folder);
        else this.found.add(`${file} script "${name}"`);
      }),
    );
  }

  async #npmrc(file: string): Promise<void> {
    if (!this.#changed.has(file)) return;
    const [before, after] = await Promise.all([this.#read("before", file), this.#read("after", file)]);
    if (String(before?.match(SCRIPT_SETTINGS) ?? "") !== String(after?.match(SCRIPT_SETTINGS) ?? ""))
      this.found.add(file);
  }

  /** The folders in which this change could have touched a workspace package's scripts. */
  #touchedPackages(): string[] {
    const folders = this.#paths.flatMap((path) => {
      if (posix.basename(path) === "package.json") return [parentOf(path)];
      const above = parentOf(path).split("/").slice(0, 3);
      return LOOKS_LIKE_A_SCRIPT.test(path) ? above.map((_, index) => above.slice(0, index + 1).join("/")) : [];
    });
    return [...new Set(folders)];
  }

  /** Notes the changed files that the patterns match, and says whether there are any. */
  #report(patterns: string[]): boolean {
    const matching = this.#paths.filter(matchPaths(patterns.map((pattern) => `./${pattern}`)));
    for (const path of matching) this.found.add(path);
    return matching.length > 0;
  }

  #isNew(step: unknown): boolean {
    return this.#visited.size < this.#visited.add(JSON.stringify(step)).size;
  }

  #read(wanted: keyof Trees, path: string): Promise<string | null> {
    const side = this.#changed.has(path) ? wanted : "before";
    const text =
      this.#texts.get(`${side} ${path}`) ?? this.#trees[side].read(path).then((bytes) => bytes && decodeText(bytes));
    this.#texts.set(`${side} ${path}`, text);
    return text;
  }
}

const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));
