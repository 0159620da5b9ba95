// Bundles each front door into a folder of dist/ that can ship alone.
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { licenceNotices } from "./licence-notices.mjs";

const ENTRIES = { cli: "src/cli/main.ts", action: "action/main.ts", app: "app/main.ts" };

process.chdir(join(import.meta.dirname, ".."));

/** @actions/core imports undici for a call that we never make. Our own on-demand import, for proxies, is kept. */
const dropUnusedUndici = {
  name: "drop-unused-undici",
  setup(bundler) {
    bundler.onResolve({ filter: /^(undici|tunnel)$/ }, async ({ path, kind, importer, resolveDir }) => {
      if (!/@actions[\\/]http-client/.test(importer)) return undefined;
      return { ...(await bundler.resolve(path, { kind, resolveDir })), sideEffects: false };
    });
  },
};

async function bundle(name, entry) {
  const outdir = `dist/${name}`;
  const { metafile } = await build({
    entryPoints: [entry],
    outdir,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    keepNames: true,
    lineLimit: 200,
    legalComments: "none",
    metafile: true,
    logLevel: "warning",
    plugins: [dropUnusedUndici],
    banner: {
      js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
    },
  });
  writeFileSync(`${outdir}/package.json`, '{ "type": "module" }\n');
  writeFileSync(`${outdir}/THIRD-PARTY-NOTICES.txt`, licenceNotices(metafile));
}

rmSync("dist", { recursive: true, force: true });
await Promise.all(
  Object.entries(ENTRIES)
    .filter(([, entry]) => existsSync(entry))
    .map(([name, entry]) => bundle(name, entry)),
);
