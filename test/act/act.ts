import { execFileSync, spawn, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { copyProject } from "../support/project-copy.ts";
import { cleanEnv, project, scratch } from "../support/repo.ts";
import { ACTION } from "../world/project.ts";

export function findProgram(name) {
  const path = spawnSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).stdout.trim();
  if (!path) throw new Error(`${name} is not on PATH. Install it from conda-forge, as .ci/run does.`);
  return path;
}

/** A checkout of the `v1` tag that the release script makes in a scratch clone. */
export function releasedAction() {
  const dir = scratch();
  const { dir: clone, git } = copyProject(join(dir, "clone"));
  symlinkSync(join(project, "node_modules"), join(clone, "node_modules"));
  execFileSync(process.execPath, ["scripts/release.mjs"], { cwd: clone, env: cleanEnv, stdio: "pipe" });
  git("clone", "-q", "--branch", "v1", clone, join(dir, "v1"));
  return join(dir, "v1");
}

/** The Action as it is built now, which is much quicker to get. */
export function builtAction() {
  const dir = scratch();
  for (const path of ["action.yml", "dist/action", "package.json"])
    cpSync(join(project, path), join(dir, path), { recursive: true });
  return dir;
}

/** A stand-in for actions/checkout. act's own only copies the folder, whatever `ref` says. */
const checkoutFrom = (bare) => `name: checkout stand-in
inputs: { ref: {}, persist-credentials: {}, allow-unsafe-pr-checkout: {}, sparse-checkout: {}, path: { default: . } }
runs:
  using: composite
  steps:
    - shell: bash
      env: { REF: "\${{ inputs.ref || github.sha }}", FOLDER: "\${{ inputs.path }}" }
      run: mkdir -p "$FOLDER" && cd "$FOLDER" && git init -q && git remote add origin '${bare}' && git fetch -q origin "$REF" && git checkout -q FETCH_HEAD
`;

/** GitHub's name for a job. act's own is like "CI/test-1", or "quality/Quality/lint" in a called workflow. */
function nameOf({ job: label, jobID, jobResult, matrix }, { workflow }) {
  const path = label.trim().split("/");
  if (path[0] !== workflow.name) return `${path[0]} / ${jobID}`;
  if (workflow.definition.jobs[jobID].name) return path.slice(1).join("/");
  const leg = jobResult === "skipped" ? [] : Object.values(matrix ?? {});
  return leg.length > 0 ? `${jobID} (${leg.join(", ")})` : jobID;
}

/** A stand-in for actions/upload-artifact, which act would fetch even for a step that is skipped. */
const UPLOAD = `name: upload stand-in
inputs: { path: {}, archive: {} }
runs: { using: composite, steps: [{ shell: bash, run: exit 1 }] }
`;

/** act serves no Jobs API, so its log tells the GitHub stand-in of each job and how it ended. */
function followJobs(repository, run) {
  const jobs = new Map();
  return (line) => {
    const entry = line.startsWith("{") ? JSON.parse(line) : {};
    const { jobID, jobResult, level, msg = "", raw_output } = entry;
    // Only its debug lines say that it skipped a job. A job that calls a workflow has no check of its own otherwise.
    const isCall = run.workflow.definition.jobs[jobID]?.uses;
    if (!jobID || (jobResult !== "skipped" && (level === "debug" || isCall))) return;
    const name = nameOf(entry, run);
    if (!jobs.has(name)) jobs.set(name, repository.actions.addJob(run, { name, status: "in_progress" }));
    const job = jobs.get(name);
    job.log += `${repository.github.now} ${raw_output ? msg.replace(/\n$/, "") : msg}\n`;
    if (jobResult) repository.actions.updateJob(run, job, { conclusion: jobResult });
  };
}

/**
 * Has real `act` carry out a run of the GitHub stand-in, whose `cause` is the event. `action` is its folder.
 * `source` is the commit that holds the workflow, if not the default branch's.
 */
export async function act(repository, run, { action, source, secrets = {}, variables = {} }) {
  if (Object.keys(networkInterfaces()).some((name) => name !== "lo")) {
    throw new Error('act runs only in a loopback-only namespace. Use "npm run test:act".');
  }
  const { github } = repository;
  const dir = scratch();
  const bare = join(github.dir, `${repository.fullName}.git`);
  const folder = join(dir, "repository");
  execFileSync("git", ["clone", "-q", bare, folder], { env: cleanEnv });
  if (source) execFileSync("git", ["checkout", "-qB", "under-test", source], { cwd: folder, env: cleanEnv });
  execFileSync("git", ["remote", "set-url", "origin", `https://github.com/${repository.fullName}`], {
    cwd: folder,
    env: cleanEnv,
  });
  mkdirSync(join(dir, "checkout"));
  writeFileSync(join(dir, "checkout/action.yml"), checkoutFrom(bare));
  mkdirSync(join(dir, "upload"));
  writeFileSync(join(dir, "upload/action.yml"), UPLOAD);
  writeFileSync(join(dir, "event.json"), JSON.stringify(run.cause.payload));

  // act gives every job one token, so it has the scopes of the most trusted. The harness's own runner keeps them apart.
  const [permissions] = Object.values(run.workflow.definition.jobs).map((job) => job.permissions);
  const each = (flag, values) => Object.entries(values).flatMap(([name, value]) => [flag, `${name}=${String(value)}`]);
  const args = [
    ...`${run.event} --json --verbose -P ubuntu-latest=-self-hosted -P ubuntu-slim=-self-hosted --action-offline-mode --no-skip-checkout`.split(
      " ",
    ),
    ..."--container-daemon-socket - --no-cache-server --cache-server-addr 127.0.0.1 --artifact-server-addr 127.0.0.1".split(
      " ",
    ),
    `--workflows=${run.workflow.path}`,
    `--eventpath=${join(dir, "event.json")}`,
    ...each("--local-repository", {
      ...(action && { [ACTION]: action }),
      "actions/checkout@v7": join(dir, "checkout"),
      "actions/upload-artifact@v7": join(dir, "upload"),
    }),
    ...each("-s", { GITHUB_TOKEN: github.access.workflowToken(repository, permissions), ...secrets }),
    ...each("--var", variables),
    ...each("--env", { GITHUB_API_URL: `${github.url}${github.isEnterprise ? "/api/v3" : ""}`, GITHUB_RUN_ID: run.id }),
  ];
  const env = {
    HOME: dir,
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    ACT_DISABLE_VERSION_CHECK: "1",
    DOCKER_HOST: `unix://${dir}/none.sock`,
  };
  const child = spawn(findProgram("act"), args, { cwd: folder, env, stdio: ["ignore", "pipe", "pipe"] });
  const lines = [];
  const follow = followJobs(repository, run);
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input }).on("line", (line) => {
      if (!line.includes('"level":"debug"')) lines.push(line);
      follow(line);
    });
  }
  const code = await new Promise((resolve) => child.on("close", resolve));
  repository.actions.completeRun(run, code === 0 ? "success" : "failure");
  return { code, output: lines.join("\n") };
}
