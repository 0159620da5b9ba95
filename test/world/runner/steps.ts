import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import picomatch from "picomatch";
import { parse } from "yaml";
import { gitEnv } from "../../stand-in/git/objects.ts";
import { ACTION } from "../project.ts";
import { expandToText } from "./expressions.ts";
import { importAction, manifest, spawnOn, startCopy } from "./start-action.ts";

const run = promisify(execFile);

/** One script, since a shell starts a program for much less than this large process does. */
const CHECK_OUT = `
git init --quiet --template=
git remote add origin "$origin"
git fetch --quiet --no-tags --no-auto-gc "$url" "$commit" "$wanted"
[ -z "$sparse" ] || git sparse-checkout set "$sparse"
git checkout --quiet --detach "$commit"`;

const isCopy = ({ uses }) => /^\.\/.*\/actions\/verify-cycles$/.test(uses);
const isOurs = (step) => [ACTION, "OWNER/verify-cycles@v1"].includes(step.uses) || isCopy(step);

export const hasMode = (job, mode) => job.steps.some((step) => isOurs(step) && step.with?.mode === mode);

/** Runs one step on `machine`, and returns `{ passed, outputs }`. An action that is not known here just passes. */
export function runStep(machine, step, contexts) {
  const inputs = () => expandToText(step.with, contexts);
  if (isOurs(step)) return runAction(machine, inputs(), step, contexts);
  if (step.uses?.startsWith("actions/checkout@")) return checkOut(machine, inputs(), contexts.github);
  if (step.uses?.startsWith("actions/create-github-app-token@")) return createAppToken(machine, inputs());
  if (step.uses?.startsWith("actions/upload-artifact@") && step.with?.archive === false)
    return uploadFile(machine, inputs(), contexts.github);
  if (step.uses?.startsWith("dorny/paths-filter@")) return filterPaths(machine, inputs(), contexts.github);
  // The gate's own scripts install a toolchain, which needs the network, unless they are about git.
  if (step.run && (!machine.isGates || /^\s*git /m.test(step.run))) return runScript(machine, step, contexts);
  return { passed: true, outputs: {} };
}

/** Gives `start` the step's environment, and then reads the files through which a step speaks to the runner. */
async function withFiles(machine, step, contexts, start) {
  const names = ["GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY", "GITHUB_ENV", "GITHUB_PATH", "GITHUB_STATE"];
  const files = Object.fromEntries(names.map((name) => [name, join(machine.temp, name)]));
  for (const file of Object.values(files)) writeFileSync(file, "");
  const code = await start({ ...machine.env, ...expandToText(step.env, contexts), ...files });
  const read = (name) => readFileSync(files[name], "utf8");
  machine.log.endStep();
  machine.summary += read("GITHUB_STEP_SUMMARY");
  for (const env of [machine.env, contexts.env]) Object.assign(env, readOutputs(read("GITHUB_ENV")));
  return { passed: code === 0, outputs: readOutputs(read("GITHUB_OUTPUT")) };
}

function runScript(machine, step, contexts) {
  const { script, folder } = expandToText({ script: step.run, folder: step["working-directory"] }, contexts);
  machine.log.write(`##[group]Run ${script.trimEnd()}\n##[endgroup]`);
  return withFiles(machine, step, contexts, async (env) => {
    const code = await spawnOn(machine, ["bash", "-ec", script], { env, cwd: join(machine.workspace, folder) });
    if (code !== 0) machine.log.write(`##[error]Process completed with exit code ${code}.`);
    return code;
  });
}

async function checkOut({ repository, workspace, log }, inputs, { sha, event, event_name }) {
  const commit = repository.resolve(inputs.ref || sha)?.oid;
  const fromFork = event.pull_request?.head.repo.fork ?? event.workflow_run?.head_repository.fork;
  const isGuarded = ["pull_request_target", "workflow_run"].includes(event_name) && fromFork && commit !== sha;
  if (!commit || (isGuarded && inputs["allow-unsafe-pr-checkout"] !== "true")) {
    log.write(`##[error]${commit ? "Refusing to check out a fork's code" : `Could not find ${inputs.ref}`}`);
    return { passed: false, outputs: {} };
  }
  const depth = inputs["fetch-depth"] ?? "1";
  const wanted = depth === "0" ? "+refs/heads/*:refs/remotes/origin/*" : `--depth=${depth}`;
  const url = `file://${repository.objects.dir}`;
  // Without credentials, a later `git fetch` from a private repository fails.
  const origin = repository.isPrivate && inputs["persist-credentials"] === "false" ? repository.url : url;
  const [cwd, sparse] = [join(workspace, inputs.path ?? "."), inputs["sparse-checkout"] ?? ""];
  mkdirSync(cwd, { recursive: true });
  await run("sh", ["-ec", CHECK_OUT], { cwd, env: { ...gitEnv, url, origin, commit, wanted, sparse } });
  return { passed: true, outputs: { commit } };
}

/** Only for a pull request, and for lists of globs that are written in the step. */
function filterPaths({ repository }, { filters }, { event }) {
  const { files } = repository.issues.get(event.pull_request.number);
  const isTouched = (globs) => files.some(({ filename }) => picomatch(globs, { dot: true })(filename));
  const outputs = Object.entries(parse(filters)).map(([name, globs]) => [name, String(isTouched(globs))]);
  return { passed: true, outputs: Object.fromEntries(outputs) };
}

/** With `archive: false` it keeps one file as it is, under that file's name. An Enterprise host has no such service. */
function uploadFile({ repository: { actions, github } }, { path }, { run_id }) {
  const run = actions.runs.find(({ id }) => id === Number(run_id));
  const kept = !github.isEnterprise && actions.addArtifact(run, basename(path), readFileSync(path));
  return { passed: Boolean(kept), outputs: {} };
}

function createAppToken({ repository, log }, inputs) {
  const { access } = repository.github;
  const app = access.apps.find(({ privateKey }) => privateKey === inputs["private-key"]);
  const installation = access.installationOn(app, repository.owner);
  if (!installation) return { passed: false, outputs: {} };
  const token = access.installationToken(installation);
  log.secrets.push(token);
  return { passed: true, outputs: { token, "app-slug": app.slug } };
}

async function runAction(machine, given, step, contexts) {
  const unknown = Object.keys(given).find((name) => !(name in manifest.inputs));
  if (unknown) throw new Error(`The workflow gives the input "${unknown}", which action.yml lacks.`);
  const defaults = Object.fromEntries(Object.entries(manifest.inputs).map(([name, input]) => [name, input.default]));
  const inputs = Object.entries({ ...expandToText(defaults, contexts), ...given });

  const env = { ACTIONS_RUNTIME_TOKEN: "stand-in-runtime-token" };
  for (const [name, value] of inputs) env[`INPUT_${name.toUpperCase()}`] = value;

  machine.log.write(`##[group]Run ${ACTION}\nwith:\n  mode: ${given.mode}\n##[endgroup]`);
  const built = machine.race && given.mode === "select" ? importAction : machine.startAction;
  const start = isCopy(step) ? () => startCopy(machine, env, step.uses, built) : built;
  const result = await withFiles(machine, step, contexts, (ofStep) => start(machine, Object.assign(env, ofStep)));
  machine.action = { env, outputs: result.outputs };
  return result;
}

function readOutputs(text) {
  const entries = text.matchAll(/^([\w-]+)(?:=(.*)|<<(.+)\n([^]*?)\n?^\3)$/gm);
  return Object.fromEntries(entries.map(([, name, line, , lines]) => [name, line ?? lines]));
}
