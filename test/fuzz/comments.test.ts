import fc from "fast-check";
import { fromMarkdown } from "mdast-util-from-markdown";
import { expect, test } from "vitest";
import { parseCommands } from "../../src/gate/commands/parse-commands.ts";
import { decodeRecord, encodeRecord } from "../../src/gate/record/record-format.ts";
import { renderSummary } from "../../src/render/comments/summary.ts";
import { LOOK, play } from "../gate/in-memory.ts";
import { commentText } from "./comment-pieces.mjs";

/** For a longer run: FUZZ_SEED=2 FUZZ_RUNS=100000 npx vitest run test/fuzz/comments.test.ts */
const options = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 500) };
const fewer = { ...options, numRuns: options.numRuns / 5 };

const OWN_WORDS = ["root", "paragraph", "heading", "list", "listItem", "emphasis", "strong", "text"];
const isOwnWord = (node, word) =>
  OWN_WORDS.includes(node.type) &&
  (node.value?.includes(word) || node.children?.some((child) => isOwnWord(child, word)));

test("an override never counts where a markdown parser finds it quoted, in code or hidden", () => {
  const property = fc.property(commentText(8), commentText(4), (above, below) => {
    const body = `${above}\n/verify override MARK\n${below}`;
    const counts = parseCommands(body).some(({ kind, doubt }) => kind === "override" && !doubt);
    expect(!counts || isOwnWord(fromMarkdown(body), "MARK")).toBe(true);
  });
  fc.assert(property, options);
});

test("any comment leaves a summary, and a record that opens as it was written", async () => {
  const property = fc.asyncProperty(commentText(20), commentText(20), async (first, second) => {
    const judged = await play(LOOK, ["reviewer", `/reject ${first}`], ["maintainer", second]);
    expect(renderSummary(judged)).toMatch(/^### /);
    const { record } = judged.state;
    expect(decodeRecord(encodeRecord(record))).toEqual(record);
  });
  await fc.assert(property, fewer);
});

test("a damaged record opens, or counts as lost, or asks for an upgrade", async () => {
  const whole = encodeRecord((await play(LOOK, ["reviewer", "/approve"], ["reviewer", "/reject"])).state.record);
  const damage = fc.tuple(fc.nat(whole.length), fc.nat(40), fc.json({ maxDepth: 1 }), fc.constantFrom(1, 2));
  const property = fc.property(damage, ([at, length, junk, version]) => {
    const body = (whole.slice(0, at) + junk + whole.slice(at + length)).replace('"version":2', `"version":${version}`);
    let opened;
    try {
      opened = decodeRecord(body)?.version ?? "lost";
    } catch (error) {
      opened = error.message;
    }
    expect(String(opened)).toMatch(/^(2|lost|A newer .*)$/);
  });
  fc.assert(property, options);
});
