// The shell reader on text that repeats one pattern, or nests it, at two sizes. Its time must grow no faster than the text.
import fc from "fast-check";
import { changedScripts } from "../src/rules/scripts/changed-scripts.ts";
import { atMost } from "./measure.mjs";

const [SMALL, LARGE] = [8192, 65_536];
/** Below this a time is mostly noise. */
const FLOOR_MS = 25;

const PIECES =
  String.raw`' " \ ${"`"} $ $( $(( ${"${"} ( ) { } [ [[ <( | && ; < > <<EOF # = * , ../ a/ -a x $x x=$x$x f() f eval cd env
  xargs find -exec {} sh -c cat printf %s ls npm make node ./a.sh`.split(/\s+/);
const piece = fc.tuple(fc.constantFrom(...PIECES, "\n"), fc.constantFrom("", " "));
const part = (minLength) => fc.array(piece, { minLength, maxLength: 3 }).map((pieces) => pieces.flat().join(""));
const shapes = [
  ["", "$(", ")"],
  ["", 'echo "$(', ')"'],
  ["", "${x:-", "}"],
  ["", "f() { ", "; }"],
  ["", "for x in a b; do ", "; done"],
  ["", "cd a; ./a.sh; ", ""],
  ["", "env -a ", ""],
  ["find . ", "-exec x {} ", ""],
  ["ls ", "a/", ""],
  ["retry ", "node make npm ", ""],
  ...fc.sample(fc.tuple(part(0), part(1), part(0)), { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: 100 }),
];

const tree = { list: async () => [], read: async () => null };

async function time([start, open, close], size) {
  const times = Math.floor(size / (open + close).length);
  const run = [start + open.repeat(times) + close.repeat(times)];
  const before = process.cpuUsage();
  await changedScripts([{ run }], ["src/a.ts"], { before: tree, after: tree });
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

const results = [];
for (const shape of shapes) {
  const [small, large] = [await time(shape, SMALL), await time(shape, LARGE)];
  results.push({ shape: JSON.stringify(shape), large, growth: large / Math.max(small, FLOOR_MS) });
}
const worst = (key) => results.reduce((a, b) => (b[key] > a[key] ? b : a));
console.log(`${shapes.length} patterns, at ${SMALL} and ${LARGE} characters`);
atMost(`  the steepest, ${worst("growth").shape}`, worst("growth").growth, 20, "times as long for 8 times the text");
atMost(`  the slowest, ${worst("large").shape}`, worst("large").large, 3000, "ms of processor time");
