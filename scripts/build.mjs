import { existsSync, rmSync } from "node:fs";
import { build } from "esbuild";

const entries = { cli: "src/cli/main.ts", action: "action/main.ts", app: "app/main.ts" };

rmSync("dist", { recursive: true, force: true });
await Promise.all(
  Object.entries(entries)
    .filter(([, entry]) => existsSync(entry))
    .map(([name, entry]) =>
      build({
        entryPoints: [entry],
        outdir: `dist/${name}`,
        bundle: true,
        splitting: true,
        format: "esm",
        platform: "node",
        target: "node20",
        keepNames: true,
        lineLimit: 200,
        logLevel: "warning",
        banner: {
          js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
        },
      }),
    ),
);
