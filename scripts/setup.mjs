// Lets `npm test` and `npm run demo` work on a fresh clone: installs when the lockfile is newer than the install, and builds.
import { execSync } from "node:child_process";
import { statSync } from "node:fs";

const changed = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const installed = changed("node_modules/.package-lock.json") >= changed("package-lock.json");

// `npm ci` builds too, through the prepare script.
execSync(installed ? "node scripts/build.mjs" : "npm ci --include=dev --no-audit --no-fund", {
  stdio: ["ignore", 2, 2],
});
