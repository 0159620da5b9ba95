// `uses: OWNER/REPO@v1` needs the bundle in git, and dist/ is on no branch. This commits HEAD plus dist/action beside
// the branch and tags that commit. See docs/releasing.md.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";

const git = (args, env) =>
  execFileSync("git", args, { encoding: "utf8", stdio: "pipe", env: { ...process.env, ...env } }).trim();

const lookUp = (name) => spawnSync("git", ["rev-parse", "-q", "--verify", name], { encoding: "utf8" }).stdout.trim();

/** Made in a private index, so that the real one stays as it is. */
function treeWithBundle() {
  const scratch = mkdtempSync(join(tmpdir(), "verify-cycles-"));
  const env = { GIT_INDEX_FILE: join(scratch, "index") };
  try {
    git(["read-tree", "HEAD"], env);
    git(["add", "--force", "dist/action"], env);
    return git(["write-tree"], env);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

function release({ push, remote }) {
  if (git(["status", "--porcelain"]) !== "") {
    throw new Error("The working tree has changes, which the bundle would hold and no commit. Commit or stash them.");
  }
  execFileSync(process.execPath, ["scripts/build.mjs"], { stdio: "inherit" });
  if (!existsSync("action.yml") || !existsSync("dist/action/main.js")) {
    throw new Error("This commit has no action.yml or no Action to bundle. Release from one that has both.");
  }

  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  const exact = `v${version}`;
  const tree = treeWithBundle();
  if (!lookUp(`refs/tags/${exact}`)) {
    git(["update-ref", `refs/tags/${exact}`, git(["commit-tree", tree, "-p", "HEAD", "-m", `Release ${exact}`])]);
  } else if (lookUp(`refs/tags/${exact}^{tree}`) !== tree) {
    throw new Error(`${exact} is already tagged, with other contents. Raise the version in package.json.`);
  }

  // Everyone on the major tag gets a release at once, so a prerelease leaves that tag where it is.
  const moving = version.includes("-") ? [] : [`v${version.split(".")[0]}`];
  for (const tag of moving) git(["update-ref", `refs/tags/${tag}`, `refs/tags/${exact}`]);
  console.log(`Tagged ${lookUp(`refs/tags/${exact}`).slice(0, 7)} as ${[exact, ...moving].join(" and ")}.`);

  if (!push) return console.log('Nothing was pushed. To publish, run "npm run release -- --push".');
  git(["push", "--atomic", "--", remote, `refs/tags/${exact}`, ...moving.map((tag) => `+refs/tags/${tag}`)]);
  console.log(`Pushed to ${remote}.`);
}

try {
  process.chdir(join(import.meta.dirname, ".."));
  release(parseArgs({ options: { push: { type: "boolean" }, remote: { type: "string", default: "origin" } } }).values);
} catch (error) {
  console.error(`release: ${error.message}`);
  process.exitCode = 2;
}
