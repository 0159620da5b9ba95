// Lets `npm test`, `npm run demo` and `npm pack` work in a fresh clone: installs when the lockfile is newer than the
// install, and builds.
import { execSync } from "node:child_process";
import { statSync } from "node:fs";

const changed = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const installed = changed("node_modules/.package-lock.json") >= changed("package-lock.json");

// `npm ci` builds too, through the prepare script. It would inherit the flag of `npm pack --dry-run`.
execSync(installed ? "node scripts/build.mjs" : "npm ci --include=dev --no-dry-run --no-audit --no-fund", {
  stdio: ["ignore", 2, 2],
});
