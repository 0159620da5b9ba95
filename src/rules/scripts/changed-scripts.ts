import { decodeText } from "../../base/decode.ts";
import { shellWord } from "../../base/shell/shell-word.ts";
import type { Tree } from "../../change/tree.ts";
import type { Cycle } from "../cycles/cycle.ts";
import { joinPath, onceEach } from "../cycles/links.ts";
import { compileGlob } from "../globs/compile-glob.ts";
import { matchPaths } from "../globs/match-paths.ts";
import { type Call, callsOf, resolvePath } from "./calls.ts";
import { isRunBy, type PackageCall, readPackageCall, scriptsIn } from "./package-scripts.ts";
import { guessesIn, scriptsOf, scriptsStartedBy } from "./scripts.ts";
import { commandsFor, includesOf, readTaskCall, type TaskCall } from "./task-files.ts";
import { declaredPackages } from "./workspaces.ts";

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
  const found = new Set<string>();
  const changed = new Set(paths);
  const visited = new Set<string>();
  const isNew = (step: unknown) => visited.size < visited.add(JSON.stringify(step)).size;
  const readBefore = textsOf(trees.before);
  const readChanged = textsOf(trees.after);
  const readAfter = (path: string) => (changed.has(path) ? readChanged(path) : readBefore(path));
  const packagesOf = onceEach((root) => declaredPackages(root, trees.before));

  await Promise.all(commands.map((command) => followCommand(command, "")));
  return [...found].sort();

  async function followCommand(text: string, folder: string | null, script?: string): Promise<void> {
    if (!isNew([text, folder, script])) return;
    if (visited.size > MAX_STEPS) return void report(["**"]);
    const calls = callsOf(text, folder, script).flatMap((call) => [call, ...guessesIn(call)]);
    await Promise.all(calls.map(followCall));
  }

  async function followCall(call: Call): Promise<void> {
    const { words, folder } = call;
    const [program = ""] = words;
    const packageCall = readPackageCall(call);
    const taskCall = readTaskCall(call);
    await Promise.all([
      ...scriptsStartedBy(call).map((path) => followScript(path, folder)),
      packageCall && followPackages(packageCall),
      taskCall && followTasks(taskCall),
      followIfProgram(program, folder),
      // As in `concurrently "a b" "c d"` and `trap "a b" EXIT`.
      /\s/.test(program) && followCommand(program, folder),
    ]);
  }

  /** A word that may be a program or only an argument counts if the file that it names is a script. */
  async function followIfProgram(word: string, folder: string | null): Promise<void> {
    const path = resolvePath(folder, word) ?? "";
    const mayLeadOn = word.includes("/") && !path.includes("*") && SHELL_SCRIPT.test(path);
    const here = mayLeadOn || changed.has(path) ? [path] : [];
    // What is not in this folder may be on PATH, in a container's copy, or in a folder that we lost track of.
    const end = `/${word.replace(/^(?:\.\.?\/)+/, "")}`;
    const alike = /[./]/.test(word) ? paths.filter((one) => `/${one}`.endsWith(end) || end.endsWith(`/${one}`)) : [];
    const isMissing = alike.length > 0 && (path === "" || (await readBefore(path)) === null);
    for (const file of isMissing ? [...here, ...alike] : here) {
      if (await isProgram(file)) await followScript(file, folder);
    }
  }

  async function isProgram(path: string): Promise<boolean> {
    if (/\.(?:ba|z)?sh$/.test(path)) return true;
    return ((await readBefore(path)) ?? (await readAfter(path)))?.startsWith("#!") ?? false;
  }

  /** A script, or all that a pattern or a folder may stand for. */
  async function followScript(pattern: string, folder: string | null): Promise<void> {
    if (!isNew([pattern, folder])) return;
    const matches = matchPaths([`./${pattern}`]);
    const start = parentOf(pattern.split(WILDCARD)[0] ?? "");
    const beside = WILDCARD.test(pattern) ? await trees.before.list(start) : [];
    const files = [...paths, ...beside.map(({ name }) => joinPath(start, name))].filter(matches);
    for (const path of new Set(WILDCARD.test(pattern) ? files : [pattern, ...files])) {
      // A folder, or `./$name`, does not say which of the files are scripts.
      const isChoice = pattern.endsWith("}") && compileGlob(pattern)(path).includes(path.length);
      if (path !== pattern && !isChoice && !/\.\w+$/.test(pattern) && !(await isProgram(path))) continue;
      if (changed.has(path)) found.add(path);
      else if (SHELL_SCRIPT.test(path)) await followText(path, folder);
    }
  }

  async function followText(path: string, folder: string | null): Promise<void> {
    const text = await readBefore(path);
    if (text === null || /^#!(?!.*sh\b)/.test(text)) return;
    // A link reads as its target, which is relative to the link's own folder.
    const link = /^\S+$/.test(text) && resolvePath(parentOf(path), text);
    await Promise.all([link && followScript(link, folder), followCommand(text, folder, path)]);
  }

  async function followTasks({ folder, files, targets }: TaskCall): Promise<void> {
    if (!isNew([files, targets, folder]) || report(files)) return;
    for (const file of files) {
      if ((await readBefore(file)) === null) continue;
      const commands = commandsFor(await withIncludes(file, folder), targets);
      await Promise.all(commands.map((line) => followCommand(line, folder)));
      return;
    }
  }

  /** The text of a Makefile and of all that it takes in. */
  async function withIncludes(first: string, folder: string): Promise<string> {
    const files = new Set([first]);
    let all = "";
    for (const file of files) {
      const text = (await readBefore(file)) ?? "";
      all += `${text}\n`;
      for (const name of includesOf(text)) {
        const included = resolvePath(folder, name);
        if (included && !report([included])) files.add(included);
      }
    }
    return all;
  }

  async function followPackages(call: PackageCall): Promise<void> {
    if (!isNew(call)) return;
    const declared = call.workspaces.length > 0 ? await Promise.all([call.folder, ""].map(packagesOf)) : [];
    if (declared.includes(null)) return void report(["**"]);
    const folders =
      declared.length > 0
        ? new Set([...declared.flatMap((one) => one ?? []), ...touchedPackages(paths)])
        : [call.folder];
    const npmrc = compareNpmrc(joinPath(call.folder, ".npmrc"));
    await Promise.all([npmrc, ...[...folders].map((folder) => followPackage(folder, call))]);
  }

  async function followPackage(folder: string, call: PackageCall): Promise<void> {
    const file = joinPath(folder, "package.json");
    const [oldText, newText] = await Promise.all([readBefore(file), readAfter(file)]);
    // A package manager looks for package.json in the folders above too.
    if (oldText === null && folder !== "" && call.workspaces.length === 0) await followPackage(parentOf(folder), call);
    // A package that is new cannot weaken the others of its workspace.
    if (oldText === null && call.workspaces.length > 0) return;

    const before = scriptsIn(oldText, folder, call.workspaces);
    const after = scriptsIn(newText, folder, call.workspaces);
    const names = [...new Set([...before.keys(), ...after.keys()])].filter((name) =>
      call.names.some((wanted) => isRunBy(name, wanted)),
    );
    if (names.length === 0) await followCommand(call.otherwise.map(shellWord).join(" "), folder);
    await Promise.all(
      names.map(async (name) => {
        if (before.get(name) === after.get(name)) await followCommand(before.get(name) ?? "", folder);
        else found.add(`${file} script "${name}"`);
      }),
    );
  }

  async function compareNpmrc(file: string): Promise<void> {
    if (!changed.has(file)) return;
    const texts = await Promise.all([readBefore(file), readAfter(file)]);
    const [before, after] = texts.map((text) => String(text?.match(SCRIPT_SETTINGS) ?? ""));
    if (before !== after) found.add(file);
  }

  /** Notes the changed files that the patterns match, and says whether there are any. */
  function report(patterns: string[]): boolean {
    const matching = paths.filter(matchPaths(patterns.map((pattern) => `./${pattern}`)));
    for (const path of matching) found.add(path);
    return matching.length > 0;
  }
}

/** Where a change could have touched the scripts of a package that the root does not declare, as with nx. */
function touchedPackages(paths: string[]): string[] {
  const folders = paths.flatMap((path) => {
    if (/(?:^|\/)package\.json$/.test(path)) return [parentOf(path)];
    const above = parentOf(path).split("/").slice(0, 3);
    return LOOKS_LIKE_A_SCRIPT.test(path) ? above.map((_, index) => above.slice(0, index + 1).join("/")) : [];
  });
  return [...new Set(folders)];
}

const textsOf = (tree: Tree) => onceEach((path) => tree.read(path).then((bytes) => bytes && decodeText(bytes)));

const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));
