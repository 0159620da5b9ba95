// `select` without a model, as a whole process, on a small repository and on one that is ten times each size.
import { execFileSync } from "node:child_process";
import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { atMost, builtCommand, cleanEnv, measure, scratch } from "./measure.mjs";

const CONFIG = `check: optional
protect: [deploy/**]
approval:
  reviewers: 1
  allow-author: false
agents:
  receipt-ttl: 20 min
`;

const cycle = (area) => `# Area ${area} still works

Run: npm run test:area${area}
When: Anything that changes how area ${area} behaves
Paths: src/area${area}/**/*.{ts,tsx}, !**/*.stories.ts

A failure here means that **customers** cannot use it. See \`docs/area${area}.md\`.
${area % 3 === 0 ? "\n- [ ] It looks right on a phone\n- [ ] It works by keyboard\n" : ""}`;

const source = (name) => Array.from({ length: 40 }, (_, line) => `export const ${name}_${line} = ${line};\n`).join("");

/** Half of the change is committed on a branch, and half is in the working tree. */
function createRepository({ files, changed, cycles }) {
  const dir = scratch();
  const git = (...args) => execFileSync("git", ["-c", "gc.auto=0", ...args], { cwd: dir, env: cleanEnv });
  // Git rereads files that are as new as its index, which those of a real checkout are not.
  let date = Date.now() / 1000 - 86_400;
  const write = (path, text) => {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
    utimesSync(join(dir, path), date, date++);
  };
  const writeSources = (from, to, prefix) => {
    for (let index = from; index < to; index++) {
      write(`src/area${Math.floor((index * cycles) / files)}/file${index}.ts`, source(`${prefix}${index}`));
    }
  };
  const commit = () => {
    git("add", "-A");
    git("commit", "-qm", "change");
  };

  git("init", "-qb", "main");
  write(".github/verify-cycles.yml", CONFIG);
  for (let area = 0; area < cycles; area++) write(`.claude/verify-cycles/area${area}.md`, cycle(area));
  writeSources(0, files, "first");
  commit();
  git("checkout", "-qb", "work");
  writeSources(0, changed / 2, "second");
  commit();
  writeSources(changed / 2, changed, "second");
  return dir;
}

function measureSelect(sizes, env) {
  const cwd = createRepository(sizes);
  const args = [builtCommand, "select", "--json"];
  const report = JSON.parse(execFileSync(process.execPath, args, { cwd, env: cleanEnv }));
  if (report.cycles.length !== sizes.cycles || report.cycles[0].by !== "paths") throw new Error("select did no work.");
  const result = measure(args, { cwd, env });
  const times = `${result.ms.toFixed(0)} ms, beside ${result.nodeMs.toFixed(0)} ms for node -e 0`;
  console.log(`${sizes.files} files, ${sizes.changed} changed, ${sizes.cycles} cycles, a config file: ${times}`);
  return result;
}

const SMALL = { files: 300, changed: 20, cycles: 10 };
const small = measureSelect(SMALL);
atMost("  time", small.times, 4, "times node -e 0");
atMost("  memory", small.mib, 100, "MiB");

const large = measureSelect({ files: 3000, changed: 200, cycles: 100 });
atMost("  time", large.times / small.times, 10, "times the small one");

const cold = measureSelect(SMALL, { NODE_DISABLE_COMPILE_CACHE: "1" });
console.log(`  with no compiled code kept, as on a first run: ${cold.times.toFixed(2)} times node -e 0`);
