// The readers of cycles and globs on hostile text: their time must grow no faster than the text. Times are of the CPU.
import { loadCycles } from "../src/rules/cycles/load-cycles.ts";
import { matchPaths } from "../src/rules/globs/match-paths.ts";
import { CYCLE_PIECES, GLOB_PIECES } from "../test/fuzz/pieces.mjs";
import { atMost } from "./measure.mjs";

const KIB = 1024;
const SAMPLES = Number(process.env.FUZZ_RUNS ?? 300);
let seed = Number(process.env.FUZZ_SEED ?? 1);
function random(below) {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed % below;
}
const mix = (pieces, most) => Array.from({ length: 1 + random(most) }, () => pieces[random(pieces.length)]).join("");
const filled = (unit, bytes) => unit.repeat(bytes / Buffer.byteLength(unit));

async function time(work) {
  const before = process.cpuUsage();
  await work();
  return process.cpuUsage(before).user / 1000;
}
const best = async (work) => Math.min(await time(work), await time(work), await time(work));

/** Screens every shape once, then takes the slowest few at full size and at a quarter of it. */
async function report(title, shapes, size, limitMs) {
  const screened = [];
  for (const shape of shapes) screened.push({ ...shape, ms: await time(() => shape.read(size / 8)) });
  const results = [];
  for (const { name, read } of screened.sort((a, b) => b.ms - a.ms).slice(0, 8)) {
    const ms = await best(() => read(size));
    // Below a few milliseconds a ratio is noise.
    results.push({ name, ms, growth: ms / Math.max(5, await best(() => read(size / 4))) });
  }
  const worst = (key) => results.toSorted((a, b) => b[key] - a[key])[0];
  console.log(`${title}, ${shapes.length} shapes`);
  atMost(`  slowest, ${worst("ms").name}`, worst("ms").ms, limitMs, "ms");
  atMost(`  four times the text, ${worst("growth").name}`, worst("growth").growth, 8, "times the time");
}

async function load(text) {
  const bytes = Buffer.from(text);
  const entry = (folder) =>
    folder ? { name: "a.md", kind: "file", size: bytes.length } : { name: "c", kind: "folder" };
  await loadCycles({ list: async (folder) => [entry(folder)], read: async () => bytes }, ["c"]).catch((error) => {
    if (!/which is the limit|cannot be read/.test(error.message)) throw error;
  });
}

const STARTS = [
  "",
  "Run: a",
  "Run:\n",
  "Paths: ",
  "Paths:\n- a\n",
  "When: ",
  "Check:\nA",
  "# ",
  "```",
  "``` `",
  "<!--",
];
const cycleShape = (start, unit) => ({
  name: JSON.stringify([start, unit]),
  read: (bytes) => load(`When: x\n${start}${filled(unit, bytes)}x`),
});
const LINES = ["", "a", "  a", "- a", "# a", "## a", "A b.", "Run: a", "Paths: a", "Env: a", "a <!--"];
const cycles = [
  ...LINES.flatMap((one) => LINES.map((other) => cycleShape("Paths:\n", `${one}\n${other}\n`))),
  ...STARTS.flatMap((start) => CYCLE_PIECES.map((unit) => cycleShape(start, unit))),
  ...Array.from({ length: SAMPLES }, () => cycleShape(STARTS[random(STARTS.length)], mix(CYCLE_PIECES, 4))),
];
await report("A cycle of 255 KiB", cycles, 255 * KIB, 2000);

const globShape = (glob, unit) => ({
  name: JSON.stringify([glob, unit]),
  read: (length) => matchPaths([glob])(filled(unit, length)),
});
const globs = Array.from({ length: SAMPLES * 10 }, () =>
  globShape(`**/${mix(GLOB_PIECES, 4).repeat(8)}[z]`, `${mix(["a", "a", "-", "."], 2).repeat(1 + random(100))}/`),
);
await report("A glob against a path of 4 KiB", globs, 4 * KIB, 50);

const dashes = Array.from({ length: 3000 }, (_, index) => `${index}.snap-/${"-".repeat(250)}`);
const ms = await best(() => dashes.filter(matchPaths(["**/*-*-*-*-*.snap"])));
atMost("**/*-*-*-*-*.snap against 3,000 names of 250 dashes", ms, 1000, "ms");
