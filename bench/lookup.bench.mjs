// The look-up in a large repository: time against its size, peak memory, and giving up. From git, and from GitHub.
import { execFile, execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { startWorld } from "../test/world/world.ts";
import { atMost, builtCommand, cleanEnv, measure, memoryProbe, scratch } from "./measure.mjs";

const BOUND_SECONDS = 20;
const NAMES = 50;
const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const CYCLE = { ".claude/verify-cycles/login.md": "# Login\n\nWhen: Signing in changes\n" };
const library = (rate) => ({
  "tax.js": repeat(NAMES, (name) => `export function addTax${name}(net) {\n  return net * ${rate};\n}\n`).join(""),
});

/** Every file uses a changed definition and mentions the deleted path. With 100 lines, it has about 4 kB. */
function filesOf(count, lines) {
  const body = repeat(lines, (line) => `export const value${line} = compute(${line}, "a");\n`).join("");
  const file = (n) => [`src/${n % 300}/${n}.js`, `// ${n}: see docs/old.md\n${body}addTax${n % NAMES}();\n`];
  return { ...CYCLE, ...library(1), "docs/old.md": "Old\n", ...Object.fromEntries(repeat(count, file)) };
}

function expectIn(prompt, text) {
  if (!prompt.includes(text)) throw new Error(`The prompt does not say "${text}".`);
}
const found = (count) => `docs/old.md is still mentioned in ${count} untouched files`;

function fromGit(count, lines, expected) {
  const cwd = scratch();
  const put = ([path, text]) => `M 100644 inline ${path}\ndata ${text.length}\n${text}\n`;
  const commit = (branch, first, files) =>
    `commit refs/heads/${branch}\ncommitter bench <bench@example.com> 0 +0000\ndata 0\n${first}${Object.entries(files).map(put).join("")}`;
  const input =
    commit("main", "", filesOf(count, lines)) + commit("work", "from refs/heads/main\nD docs/old.md\n", library(2));
  execFileSync("git", ["init", "-q"], { cwd, env: cleanEnv });
  execFileSync("git", ["fast-import", "--quiet"], { cwd, env: cleanEnv, input });
  const args = [builtCommand, "select", "--show-prompt", "--base", "main", "--head", "work"];
  expectIn(execFileSync(process.execPath, args, { cwd, env: cleanEnv }).toString(), expected);
  return measure(args, { cwd, runs: 3 });
}

/** The Action's `plan`, once. The stand-in answers from this process, and its own time is counted too. */
async function fromGitHub(count, lines, expected) {
  const world = await startWorld(undefined, { checkSchemas: false });
  const repository = world.createRepository(filesOf(count, lines));
  repository.open({ ...library(2), "docs/old.md": null });
  const event = join(scratch(), "event.json");
  writeFileSync(event, JSON.stringify({ pull_request: { number: 1 } }));
  const write = ["pull-requests", "issues", "statuses"].map((scope) => [scope, "write"]);
  const permissions = { contents: "read", actions: "read", checks: "read", ...Object.fromEntries(write) };
  const env = {
    ...cleanEnv,
    ...world.model.env,
    GITHUB_API_URL: world.github.url,
    GITHUB_EVENT_NAME: "pull_request_target",
    GITHUB_EVENT_PATH: event,
    GITHUB_REPOSITORY: repository.fullName,
    GITHUB_RUN_ID: "1",
    INPUT_MODE: "plan",
    INPUT_TOKEN: world.github.access.workflowToken(repository, permissions),
  };
  const probe = memoryProbe();
  const started = performance.now();
  await promisify(execFile)(process.execPath, [...probe.args, join(import.meta.dirname, "../dist/action/main.js")], {
    env,
  });
  const ms = performance.now() - started;
  await world.stop();
  expectIn(world.model.requests[0]?.prompt ?? "", expected);
  return { ms, mib: probe.mib() };
}

for (const [name, read] of Object.entries({ git: fromGit, GitHub: fromGitHub })) {
  const small = await read(3000, 100, found(3000));
  const large = await read(30_000, 100, found(30_000));
  console.log(`From ${name}: ${small.ms.toFixed(0)} ms for 3,000 files, ${large.ms.toFixed(0)} ms for 30,000`);
  atMost("  ten times the files take", large.ms / small.ms, 10, "times as long");
  atMost("  peak memory", large.mib, 300, "MiB");
}

const huge = fromGit(300_000, 0, "Not every untouched file was searched");
atMost("From git, giving up on 300,000 files", huge.ms / 1000, BOUND_SECONDS, "s");
atMost("  peak memory", huge.mib, 300, "MiB");
