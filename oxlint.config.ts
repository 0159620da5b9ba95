import { globSync } from "node:fs";
import { posix } from "node:path";
import { defineConfig } from "oxlint";

/** A layer, with its subfolders in their own order. "." is the place of the files directly in it. */
const layer = (folder: string, inside = ".") => inside.split(" ").map((name) => posix.join(folder, name));

/** Every folder of the source. A file may import from its own folder and from those after it, so none form a circle. */
const FOLDERS = [
  layer("action"),
  layer("app", ". work queue operator"),
  layer("src/cli", ". commands shared"),
  layer("src/tools/doctor", ". fix evidence checks"),
  layer("src/tools/agents", "mcp install ."),
  layer("src/tools/board", "page page/state . details"),
  layer("src/tools/init", "update from-ci ."),
  layer("src/tools/replay"),
  layer("src/tools/flow", ". run workspace advice gates artifacts"),
  layer("src/local", ". receipt"),
  layer("src/github", "user . write read api"),
  layer("src/sync", ". loop write read host"),
  layer("src/render", ". comments sentences"),
  layer("src/gate", "loop . commands requirements state record pull"),
  layer("src/select", ". model look-up show"),
  layer("src/run", ". evidence"),
  layer("src/rules", ". scripts config owners cycles ci globs"),
  layer("src/change"),
  layer("src/base", "markdown shell ."),
].flat();

const sources = globSync("{action,app,src}/**/*.{ts,tsx}", { cwd: import.meta.dirname });
const unplaced = sources.find((file) => !FOLDERS.includes(posix.dirname(file.replaceAll("\\", "/"))));
if (unplaced) throw new Error(`Give the folder of ${unplaced} a place in FOLDERS, in oxlint.config.ts.`);

const importsGoDown = FOLDERS.slice(1).map((folder, place) => {
  const above = FOLDERS.slice(0, place + 1).map((other) => posix.relative(folder, other).replaceAll(".", "\\."));
  const regex = `^(\\./)?(${above.join("|")})/[^/]+$`;
  const patterns = [{ regex, message: "Imports go one way, down the folders that oxlint.config.ts lists." }];
  return { files: [`${folder}/*`], rules: { "no-restricted-imports": ["error", { patterns }] } };
});

export default defineConfig({
  plugins: ["typescript", "unicorn", "oxc", "import"],
  categories: { correctness: "error" },
  rules: {
    eqeqeq: "error",
    "prefer-const": "error",
    "import/no-cycle": "error",
    "typescript/no-explicit-any": "error",
    "typescript/no-floating-promises": "error",
    "typescript/no-non-null-assertion": "error",
  },
  overrides: importsGoDown,
  ignorePatterns: ["dist", ".tools"],
});
