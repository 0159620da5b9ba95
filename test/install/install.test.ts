import { execFile, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { startModel } from "../stand-in/model.ts";
import { copyProject } from "../support/project-copy.ts";
import { cleanEnv, createRepo, project, scratch } from "../support/repo.ts";

const execute = promisify(execFile);
const outside = mkdtempSync(join(tmpdir(), "verify-cycles-"));
const source = join(outside, "source");

/** A user's PATH has nothing of this checkout, so its `node` is the system's. */
const userPath = process.env.PATH.split(delimiter)
  .filter((folder) => !folder.includes("node_modules"))
  .join(delimiter);

const systemNode = spawnSync("node", ["-p", "process.execPath + ' ' + process.version"], {
  env: { PATH: userPath },
  encoding: "utf8",
}).stdout?.trim();
if (!systemNode) throw new Error("There is no node on PATH outside node_modules. Install Node 20.");

const NODES = [
  [systemNode.split(" ").at(-1), systemNode.replace(/ \S+$/, "")],
  [process.version, process.execPath],
];
const INSTALL_MS = 900_000;

/** npm keeps the user's own settings, such as the registry, and loses those of the npm script that started us. */
function shell(cwd, script, node, more = {}) {
  const own = Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache|userconfig))/.test(name));
  const PATH = [dirname(node), userPath].join(delimiter);
  const env = { ...Object.fromEntries(own), PATH, npm_config_prefer_offline: "true", ...more };
  return execute("sh", ["-ec", script], { cwd, env });
}

async function freshClone() {
  const clone = scratch();
  await execute("git", ["clone", "-q", source, clone]);
  return clone;
}

/** The README's shell blocks, each cut at its empty lines. */
const readmeSteps = [...readFileSync(join(project, "README.md"), "utf8").matchAll(/^```sh\n(.*?)^```/gms)].flatMap(
  ([, block]) => block.split("\n\n"),
);

function readmeStep(words) {
  const [step, ...others] = readmeSteps.filter((one) => one.includes(words));
  if (!step || others.length > 0) throw new Error(`The README must have one step with "${words}".`);
  return step;
}

function expectCopyToStart({ dir }) {
  const code = ".github/actions/verify-cycles/bundled-action";
  const { stdout } = spawnSync(process.execPath, [code], { cwd: dir, env: { INPUT_MODE: "x" }, encoding: "utf8" });
  expect(stdout).toContain('"x" is not a mode.');
}

beforeAll(() => copyProject(source));
afterAll(() => rmSync(outside, { recursive: true, force: true }));

test("the README's demo ends green in a fresh clone", { timeout: INSTALL_MS }, async () => {
  // The line after it starts the other tests.
  const [demo] = readmeStep("npm run demo").split("\n");
  const { stdout } = await shell(await freshClone(), demo, NODES[0][1]);
  expect(stdout.match(/^.*verify-cycles: (success|pending|failure)/gm).at(-1)).toContain("success");
});

test.for(NODES)(
  "on Node %s the README's install line works in a fresh clone, and its next lines in another repository",
  { timeout: INSTALL_MS },
  async ([version, node]) => {
    const [clone, prefix] = [await freshClone(), scratch()];
    await shell(clone, readmeStep("npm install"), node, { npm_config_prefix: prefix });
    rmSync(clone, { recursive: true });
    expect(readdirSync(join(prefix, "lib/node_modules/verify-cycles"))).not.toContain("node_modules");

    const repo = createRepo({ "package.json": '{ "scripts": { "test": "node --version" } }' });
    const script = `${readmeStep("verify-cycles init").replace("YOUR_REPOSITORY", repo.dir)}verify-cycles run --all`;
    const PATH = [join(prefix, "bin"), dirname(node), userPath].join(delimiter);
    const { stdout } = await execute("sh", ["-ec", script], { env: { ...cleanEnv, PATH } });
    expect(stdout).toContain("Wrote .github/workflows/verify-cycles.yml");
    expectCopyToStart(repo);
    expect(stdout).toContain(`\n${version}\n`);
    // `--all` also selects the starter checklist.
    expect(stdout).toMatch(/\nPassed tests .*\nNEEDS_CHECK\n$/s);
  },
);

describe("installed from a git URL", () => {
  const home = join(outside, "dependent");
  const installed = join(home, "node_modules/verify-cycles");

  beforeAll(async () => {
    mkdirSync(home);
    writeFileSync(join(home, "package.json"), "{}");
    await shell(home, `npm install git+file://${source}`, NODES[0][1]);
  }, INSTALL_MS);

  test("it brings its notices, and no other package", () => {
    const { packages } = JSON.parse(readFileSync(join(home, "package-lock.json"), "utf8"));
    expect(Object.keys(packages)).toEqual(["", "node_modules/verify-cycles"]);
    expect(readFileSync(join(installed, "dist/cli/THIRD-PARTY-NOTICES.txt"), "utf8")).toMatch(/^openai \d/m);
    expect(existsSync(join(installed, "src"))).toBe(false);
  });

  test("its init copies an Action that starts", async () => {
    const repo = createRepo();
    await execute(NODES[0][1], [join(installed, "dist/cli/main.js"), "init"], { cwd: repo.dir, env: cleanEnv });
    expectCopyToStart(repo);
  });

  test.each(NODES)("on Node %s it asks a model and runs cycles", async (version, node) => {
    const model = await startModel((id) => (id === "docs" ? "skip" : "run"));
    onTestFinished(() => model.close());
    const repo = createRepo({
      ".github/verify-cycles.yml": "check: optional\n",
      ".claude/verify-cycles/code.md": "# Code\nRun: node --version\nWhen: The code changes\n",
      ".claude/verify-cycles/docs.md": "# Docs\nRun: false\nWhen: The manual changes\n",
    });
    repo.write({ "index.js": "export const answer = 42;\n" });
    const PATH = [join(home, "node_modules/.bin"), dirname(node), userPath].join(delimiter);
    const options = { env: { ...cleanEnv, ...model.env, PATH } };

    const { stdout, stderr } = await execute("verify-cycles", ["run", "--json"], { ...options, cwd: repo.dir });
    expect(JSON.parse(stdout)).toMatchObject({
      verdict: "APPROVED",
      cycles: [
        { id: "code", by: "model", result: "passed" },
        { id: "docs", by: "model", selected: false },
      ],
    });
    expect(stderr).toContain(`\n${version}\n`);
    expect(model.requests).toMatchObject([{ prompt: expect.stringContaining("answer = 42") }]);
  });
});
