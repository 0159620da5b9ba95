// The simulation and the gate as one file, which loads quickly and can have a fault planted in it.
import { randomUUID } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build, type Plugin } from "esbuild";
import type { Edit } from "./faults.ts";

const ROOT = join(import.meta.dirname, "../..");

/** Functions of text alone. Histories ask them the same things over and over, so the bundle remembers their answers. */
const PURE = {
  "src/base/digest.ts": ["digest"],
  "src/base/markdown/lines.ts": ["findBoxes"],
  "src/base/text.ts": ["plain", "code"],
  "src/gate/commands/parse-commands.ts": ["parseCommands"],
  "src/render/comments/markdown.ts": ["prose", "escapeText", "folded"],
};

function remembering(file: string, names: string[]): string {
  const real = JSON.stringify(`${file}?real`);
  return [
    `import { remember } from ${JSON.stringify(join(import.meta.dirname, "remember.ts"))};`,
    `import * as real from ${real};`,
    `export * from ${real};`,
    ...names.map((name) => `export const ${name} = remember(real.${name});`),
  ].join("\n");
}

/** The text of each file that these edits alter, by its path. */
export function withEdits(edits: Edit[]): Map<string, string> {
  const texts = new Map<string, string>();
  for (const [file, right, wrong] of edits) {
    const path = join(ROOT, "src", file);
    const parts = (texts.get(path) ?? readFileSync(path, "utf8")).split(right);
    if (parts.length !== 2)
      throw new Error(`src/${file} no longer has this text exactly once: ${right}\nUpdate faults.ts.`);
    texts.set(path, parts.join(wrong));
  }
  return texts;
}

const rewriting = (edited: Map<string, string>): Plugin => ({
  name: "simulation",
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, ({ path, suffix }) => {
      const [, names] = Object.entries(PURE).find(([file]) => join(ROOT, file) === path) ?? [];
      if (names && suffix === "") return { contents: remembering(path, names) };
      return edited.has(path) ? { contents: edited.get(path), loader: "ts" } : undefined;
    });
  },
});

/** `use` gets the address of a module that exports what simulate.ts does. */
export async function withBundle<T>(edits: Edit[], use: (url: string) => Promise<T>): Promise<T> {
  const outfile = join(ROOT, "node_modules/.cache", `simulation-${randomUUID()}.mjs`);
  await build({
    entryPoints: [join(import.meta.dirname, "simulate.ts")],
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    outfile,
    plugins: [rewriting(withEdits(edits))],
  });
  return use(pathToFileURL(outfile).href).finally(() => rmSync(outfile));
}
