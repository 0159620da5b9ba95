#!/usr/bin/env node
// The built command starts here. It loads the bundle's chunks as Node would load CommonJS, but keeps their compiled
// code between runs, which Node 20 cannot do and later versions do with less gain. See docs/performance.md.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { attempt } from "../base/attempt.ts";
import { COMMANDS } from "./commands.ts";

/** The chunks that main.ts and select-main.ts became. Every chunk's name holds a hash of its contents. */
declare const ENTRIES: { main: string; select: string };

const chunks = new Map<string, { script: Script; cached: boolean; module: { exports: unknown } }>();
const cacheFolder = findCacheFolder(process.argv[2] ?? "");

/** Each command has its own, since only the functions that ran are kept. */
function findCacheFolder(command: string): string | null | undefined {
  const { NODE_DISABLE_COMPILE_CACHE, XDG_CACHE_HOME, LOCALAPPDATA, HOME } = process.env;
  const home = XDG_CACHE_HOME || LOCALAPPDATA || (HOME && join(HOME, ".cache"));
  if (NODE_DISABLE_COMPILE_CACHE || !home || !Object.hasOwn(COMMANDS, command)) return null;
  const folder = join(home, "verify-cycles", `${process.version}-${process.arch}-${command}`);
  return attempt(() => {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // What is in it gets executed, so under sudo it must not be another user's.
    return !process.getuid || statSync(folder).uid === process.getuid() ? folder : null;
  });
}

function load(specifier: string): unknown {
  if (!specifier.startsWith("./")) return require(specifier);
  const name = specifier.slice(2);
  const known = chunks.get(name);
  if (known) return known.module.exports;

  const filename = join(__dirname, name);
  const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(filename, "utf8")}\n})`;
  const cachedData = cacheFolder ? attempt(() => readFileSync(join(cacheFolder, name))) : undefined;
  const script = new Script(source, { filename, cachedData });
  const module = { exports: {} };
  chunks.set(name, { script, cached: script.cachedDataRejected === false, module });
  script.runInThisContext()(module.exports, load, module, filename, __dirname);
  return module.exports;
}

function keepCompiled(exitCode: number): void {
  const didItsWork = exitCode < 2 && !process.argv.includes("--help");
  if (!cacheFolder || !didItsWork || [...chunks.values()].every(({ cached }) => cached)) return;
  try {
    const current = readdirSync(__dirname);
    const outdated = readdirSync(cacheFolder).filter((name) => !current.includes(name));
    for (const name of outdated) rmSync(join(cacheFolder, name), { force: true });
    for (const [name, { script }] of chunks) {
      const draft = join(cacheFolder, `${process.pid}.tmp`);
      writeFileSync(draft, script.createCachedData());
      renameSync(draft, join(cacheFolder, name));
    }
  } catch {
    // The next run compiles again.
  }
}

process.on("exit", keepCompiled);
load(process.argv[2] === "select" ? ENTRIES.select : ENTRIES.main);
