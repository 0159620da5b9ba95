// Runs every bench/NAME.bench.mjs, or those named: `npm run bench -- select`. Each exits 1 when it misses its target.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { delimiter, join } from "node:path";

const all = readdirSync(import.meta.dirname).flatMap((file) => /^(.+)\.bench\.mjs$/.exec(file)?.[1] ?? []);
const names = process.argv.length > 2 ? process.argv.slice(2) : all;
const unknown = names.find((name) => !all.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${all.join(", ")}.`);
  process.exit(2);
}

// Where .ci/run installs Redis, which the App's benchmark needs.
process.env.PATH += `${delimiter}${join(import.meta.dirname, "../.tools/bin")}`;

console.log(`Node ${process.version}, ${availableParallelism()} cores, ${cpus()[0].model}`);
for (const name of names) {
  console.log(`\n## ${name}`);
  const { status } = spawnSync(process.execPath, [join(import.meta.dirname, `${name}.bench.mjs`)], {
    stdio: "inherit",
  });
  if (status !== 0) process.exitCode = 1;
}
