import { execFile, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { startModel } from "../stand-in/model.ts";
import { copyProject } from "../support/project-copy.ts";
import { cleanEnv, createRepo } from "../support/repo.ts";

const execute = promisify(execFile);
const outside = mkdtempSync(join(tmpdir(), "verify-cycles-"));
const source = join(outside, "source");

/** A user's PATH has nothing of this checkout, so its `node` is the system's. */
const userPath = process.env.PATH.split(delimiter)
  .filter((folder) => !folder.includes("node_modules"))
  .join(delimiter);

/** npm keeps the user's own settings, such as the registry, and loses those of the npm script that started us. */
function npm(cwd, ...args) {
  const own = Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache|userconfig))/.test(name));
  const env = { ...Object.fromEntries(own), PATH: userPath };
  return execute("npm", [...args, "--no-audit", "--no-fund", "--prefer-offline"], { cwd, env });
}

beforeAll(() => copyProject(source));
afterAll(() => rmSync(outside, { recursive: true, force: true }));

async function fromTarball() {
  const clone = join(outside, "clone");
  await execute("git", ["clone", "-q", source, clone]);
  await npm(clone, "ci");
  const { stdout } = await npm(clone, "pack", "--pack-destination", outside);
  rmSync(clone, { recursive: true });
  return join(outside, stdout.trim().split("\n").at(-1));
}

const systemNode = spawnSync("node", ["-p", "process.execPath + ' ' + process.version"], {
  env: { PATH: userPath },
  encoding: "utf8",
}).stdout?.trim();
if (!systemNode) throw new Error("There is no node on PATH outside node_modules. Install Node 20.");

describe.each([
  ["a tarball", fromTarball],
  ["a git URL", () => `git+file://${source}`],
])("installed from %s", (name, getPackage) => {
  const home = join(outside, name);
  const installed = join(home, "node_modules/verify-cycles");

  beforeAll(async () => {
    mkdirSync(home);
    writeFileSync(join(home, "package.json"), "{}");
    await npm(home, "install", await getPackage());
  }, 900_000);

  test("it brings its notices, and no other package", () => {
    const { packages } = JSON.parse(readFileSync(join(home, "package-lock.json"), "utf8"));
    expect(Object.keys(packages)).toEqual(["", "node_modules/verify-cycles"]);
    expect(readFileSync(join(installed, "dist/cli/THIRD-PARTY-NOTICES.txt"), "utf8")).toMatch(/^openai \d/m);
    expect(existsSync(join(installed, "src"))).toBe(false);
  });

  test.each([
    [systemNode.split(" ").at(-1), systemNode.replace(/ \S+$/, "")],
    [process.version, process.execPath],
  ])("on Node %s it sets up, asks a model and runs cycles", async (version, node) => {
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

    const fresh = createRepo({ "package.json": '{ "scripts": { "test": "node --test" } }' });
    await execute("verify-cycles", ["init"], { ...options, cwd: fresh.dir });
    expect(existsSync(join(fresh.dir, ".github/workflows/verify-cycles.yml"))).toBe(true);
  });
});
