// One look at a pull request that has a comment of GitHub's largest size, and the summary for it. Each text repeats a pattern.
import fc from "fast-check";
import { decodeRecord } from "../src/gate/record/record-format.ts";
import { renderSummary } from "../src/render/comments/summary.ts";
import { commentText } from "../test/fuzz/comment-pieces.mjs";
import { LOOK, play } from "../test/gate/in-memory.ts";
import { atMost } from "./measure.mjs";

const SIZE = 65_536;
const fill = (pattern, size) => pattern.repeat(size / pattern.length + 1).slice(0, size);

/** The least processor time of three, in milliseconds. The text stands above a command, on its line, and in a record. */
async function time(pattern, size = SIZE) {
  const text = fill(pattern, size - 20);
  const times = [];
  for (let n = 0; n < 3; n++) {
    const before = process.cpuUsage();
    for (const body of [`${text}\n/verify`, `/approve ${text}`, `/reject ${text}`])
      renderSummary(await play(LOOK, ["reviewer", body]));
    decodeRecord(`<!-- verify-cycles:record ${text} -->`);
    const { user, system } = process.cpuUsage(before);
    times.push((user + system) / 1000 / 3);
  }
  return Math.min(...times);
}

const patterns = [
  "- ",
  "> ",
  "[",
  "](",
  "[a](",
  "`",
  "` ",
  "<!--",
  "<pre>",
  "*a ",
  " ",
  "\n",
  "/approve\n",
  "a: b\n",
  "2025 ",
  "look ",
  "? ",
  ...fc.sample(commentText(3, 1), { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: 100 }),
];
const PROSE = "The heading is hard to read on a phone, so I tried a darker red.\n- It passes on `main`.\n\n";
await time(PROSE);
const [ordinary, listed, results] = [await time(PROSE), await time("- "), []];
for (const pattern of patterns) results.push({ pattern, ms: await time(pattern) });
const worst = results.reduce((a, b) => (b.ms > a.ms ? b : a));

console.log(`An ordinary comment of ${SIZE} characters: ${ordinary.toFixed(1)} ms`);
atMost('  "- " over and over', listed / ordinary, 2, "times as long");
atMost(
  `  the slowest of ${patterns.length} patterns, ${JSON.stringify(worst.pattern)}`,
  worst.ms / ordinary,
  5,
  "times as long",
);
atMost(
  "  that pattern, against an eighth of it",
  worst.ms / (await time(worst.pattern, SIZE / 8)),
  12,
  "times as long",
);
