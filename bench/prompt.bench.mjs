// Preparing the prompts for a very large change: peak memory, and time against the size of the diff.
import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { atMost, builtCommand, cleanEnv, measure, scratch } from "./measure.mjs";

const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index));

function lockfile(packages, version) {
  const entry = (index) => [
    `node_modules/package-${index}`,
    {
      version,
      resolved: `https://registry.example.com/package-${index}/-/package-${index}-${version}.tgz`,
      integrity: `sha512-${hash("sha512", index + version, "base64")}`,
    },
  ];
  return JSON.stringify({ lockfileVersion: 3, packages: Object.fromEntries(repeat(packages, entry)) }, null, 2);
}

const source = (file, version) =>
  repeat(100, (line) => `export const value_${file}_${line} = "${line === 50 ? version : "same"}";\n`).join("");

/** One line differs in each source file, and every package in the lockfile. */
function prepare(files, packages) {
  const cwd = scratch();
  const put = (path, text) => `M 100644 inline ${path}\ndata ${text.length}\n${text}\n`;
  const commit = (branch, version, from) =>
    `commit refs/heads/${branch}\ncommitter bench <bench@example.com> 0 +0000\ndata 0\n${from}` +
    put(".claude/verify-cycles/login.md", "# Login\n\nWhen: Signing in changes\n") +
    put("package-lock.json", lockfile(packages, version)) +
    repeat(files - 1, (file) => put(`src/${file}.js`, source(file, version))).join("");
  const input = commit("main", "1.0.0", "") + commit("work", "2.0.0", "from refs/heads/main\n");
  execFileSync("git", ["init", "-q"], { cwd, env: cleanEnv });
  execFileSync("git", ["fast-import", "--quiet"], { cwd, env: cleanEnv, input });

  // With the usual limit it would stop reading early, which would prove nothing.
  const env = { ...cleanEnv, VERIFY_CYCLES_MODEL_MAX_REQUESTS: "100" };
  const args = [builtCommand, "select", "--show-prompt", "--base", "main", "--head", "work"];
  const prompts = execFileSync(process.execPath, args, { cwd, env, maxBuffer: 2 ** 26, stdio: "pipe" }).toString();
  if (!prompts.includes(`+export const value_${files - 2}_50`) || !prompts.includes("package-0: 1.0.0 -> 2.0.0")) {
    throw new Error("The prompts do not hold the whole change.");
  }
  const megabytes = lockfile(packages, "2.0.0").length / 1e6;
  return { ...measure(args, { cwd, env, runs: 3 }), label: `${files} files and a ${megabytes.toFixed(0)} MB lockfile` };
}

const small = prepare(300, 7400);
const large = prepare(3000, 74_000);
for (const { label, ms } of [small, large]) console.log(`${label}: ${ms.toFixed(0)} ms`);
atMost(`Peak memory for ${large.label}`, large.mib, 300, "MiB");
atMost("Ten times the diff takes", (large.ms - large.nodeMs) / (small.ms - small.nodeMs), 11, "times as long");
