// Bundles each front door into a folder of dist/ that can ship alone.
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build, transform } from "esbuild";
import { bundleCopy } from "./bundle-copy.mjs";
import { licenceNotices } from "./licence-notices.mjs";

process.chdir(join(import.meta.dirname, ".."));

/** undici is large, and only needed behind a proxy. */
const undiciOnDemand = {
  name: "undici-on-demand",
  setup(bundler) {
    // @actions/core imports it for a call that we never make. Even unused, that would load its chunk at every start.
    bundler.onResolve({ filter: /^(undici|tunnel)$/ }, ({ importer }) =>
      /@actions[\\/]http-client/.test(importer) ? { external: true, sideEffects: false } : undefined,
    );
    // The chunk of a CommonJS package has only a default export, so we name the ones that src/github/api/client.ts takes.
    bundler.onResolve({ filter: /^undici$/ }, ({ path, kind, importer }) =>
      kind === "dynamic-import" && !importer.includes("node_modules") ? { path, namespace: "named" } : undefined,
    );
    bundler.onLoad({ filter: /^undici$/, namespace: "named" }, () => ({
      contents: 'export { EnvHttpProxyAgent, setGlobalDispatcher } from "undici";',
      resolveDir: process.cwd(),
    }));
  },
};

const COMMON = {
  bundle: true,
  platform: "node",
  target: "node20",
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  legalComments: "none",
  // The same parser as ES modules, of which only what we use is kept and compiled.
  alias: { yaml: "./node_modules/yaml/browser/index.js" },
  logLevel: "warning",
};

/** What is imported on demand becomes a chunk of its own, which costs nothing until then. */
const IN_CHUNKS = { ...COMMON, splitting: true, format: "esm", metafile: true, plugins: [undiciOnDemand] };

const WITH_REQUIRE = {
  js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
};

function describeBundle(outdir, type, metafile) {
  writeFileSync(`${outdir}/package.json`, `{ "type": "${type}" }\n`);
  writeFileSync(`${outdir}/THIRD-PARTY-NOTICES.txt`, licenceNotices(metafile));
}

async function bundleModule(name) {
  const { metafile } = await build({
    ...IN_CHUNKS,
    entryPoints: [`${name}/main.ts`],
    outdir: `dist/${name}`,
    // Probot and BullMQ go by the names of classes. Keeping them costs start-up time, which only the Action pays often.
    keepNames: name === "app",
    banner: WITH_REQUIRE,
  });
  describeBundle(`dist/${name}`, "module", metafile);
}

async function bundleCommand() {
  mkdirSync("dist/cli", { recursive: true });
  for (const tool of ["agents/install", "flow/advice", "init"]) {
    cpSync(`src/tools/${tool}/templates`, "dist/cli/templates", { recursive: true });
  }
  const [main, select] = await Promise.all(["src/cli/main.ts", "src/cli/select-main.ts"].map(bundleForLauncher));
  await build({
    ...COMMON,
    entryPoints: ["src/cli/launcher.ts"],
    outfile: "dist/cli/main.js",
    format: "cjs",
    define: { ENTRIES: JSON.stringify({ main: main.chunk, select: select.chunk }) },
  });
  describeBundle("dist/cli", "commonjs", { outputs: { ...main.metafile.outputs, ...(await bundlePage()).outputs } });
}

/** The board's page, which `board --web` serves from beside the command. */
async function bundlePage() {
  const { metafile } = await build({
    ...COMMON,
    entryPoints: ["main.tsx", "index.html", "icon.svg"].map((file) => `src/tools/board/page/${file}`),
    outdir: "dist/cli/board",
    platform: "browser",
    target: "es2023",
    format: "esm",
    loader: { ".html": "copy", ".svg": "copy" },
    metafile: true,
  });
  return metafile;
}

/** The launcher loads CommonJS. esbuild splits only ES modules, so that is a second step. */
async function bundleForLauncher(entry) {
  const options = { entryPoints: [entry], outdir: "dist/cli", entryNames: "[name]-[hash]", write: false };
  const { outputFiles, metafile } = await build({ ...IN_CHUNKS, ...options });
  await Promise.all(outputFiles.map(async ({ path, text }) => writeFileSync(path, await toCommonJs(text))));
  const first = Object.keys(metafile.outputs).find((path) => metafile.outputs[path].entryPoint === entry);
  return { chunk: `./${basename(first)}`, metafile };
}

async function toCommonJs(text) {
  const { bundle: _, alias: __, ...options } = COMMON;
  const { code } = await transform(text, {
    ...options,
    format: "cjs",
    minifyIdentifiers: true,
    supported: { "dynamic-import": false },
    define: { "import.meta.dirname": "__dirname", "import.meta.filename": "__filename" },
    logOverride: { "empty-import-meta": "error" },
    // An ES module is strict without saying so.
    banner: '"use strict";',
  });
  return code;
}

/** Reading GitHub's schema takes a second or two, so it is done only when something that bears on the result has changed. */
async function writeQueries() {
  const [source, target] = ["src/github/api/queries.graphql", "generated/queries.ts"];
  const read = (path) => readFileSync(path, "utf8");
  const inputs = [source, "scripts/generate-queries.mjs", "package.json"].map(read).join();
  const header = `// Built from ${source}. Do not edit. ${createHash("sha256").update(inputs).digest("hex")}\n`;
  if (existsSync(target) && read(target).startsWith(header)) return;
  const { generateQueries } = await import("./generate-queries.mjs");
  mkdirSync("generated", { recursive: true });
  writeFileSync(target, header + (await generateQueries(read(source))));
}

await writeQueries();
rmSync("dist", { recursive: true, force: true });
await Promise.all([
  bundleCommand(),
  bundleModule("action"),
  bundleModule("app"),
  bundleCopy("dist/cli/action", { ...IN_CHUNKS, banner: WITH_REQUIRE }),
]);
