import fc from "fast-check";
import picomatch from "picomatch";
import { expect, test } from "vitest";
import { readGlobs } from "../../src/rules/cycles/values.ts";
import { compileGlob } from "../../src/rules/globs/compile-glob.ts";
import { findDoubt } from "../../src/rules/globs/doubts.ts";
import { matchPaths } from "../../src/rules/globs/match-paths.ts";
import { GLOB_PIECES } from "./pieces.mjs";

const options = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 1000) };
const madeOf = (pieces, maxLength) => fc.string({ unit: fc.constantFrom(...pieces), minLength: 1, maxLength });
const pathOf = (names) => fc.array(names, { minLength: 1, maxLength: 3 }).map((parts) => parts.join("/"));

test("any text can be read as globs, and matched against any path", async () => {
  const anyText = madeOf(GLOB_PIECES, 12);
  const property = fc.asyncProperty(anyText, anyText, async (text, path) => {
    const globs = readGlobs(text);
    expect(matchPaths(globs)(path)).toBeTypeOf("boolean");
    expect([...globs, undefined]).toContain((await findDoubt(globs))?.glob);
  });
  await fc.assert(property, options);
});

test("a file's own name matches it, whatever signs it holds", () => {
  const name = madeOf("a-*?[]{}(),|!^$+@".split(""), 6).map((middle) => `a${middle}a`);
  fc.assert(
    fc.property(pathOf(name), (path) => matchPaths([path])(path)),
    options,
  );
});

test("ordinary globs mean what they mean to picomatch", () => {
  const name = madeOf(
    ["a", "b", "*a", "b*a", "a?a", "[ab]", "[^a]", "{a,b}", "{a,b{a,c}}", "@(a|bc)", "+(a|b)", "a*(b)"],
    2,
  );
  const glob = fc.tuple(pathOf(fc.oneof(name, fc.constantFrom("*", "**"))), name).map((parts) => parts.join("/"));
  const property = fc.property(glob, fc.array(pathOf(madeOf(["a", "b", "c"], 3)), { minLength: 10 }), (glob, paths) => {
    const ends = compileGlob(glob);
    const matches = picomatch(glob, { dot: true, fastpaths: false });
    expect(paths.filter((path) => ends(path).includes(path.length))).toEqual(paths.filter((path) => matches(path)));
  });
  fc.assert(property, options);
});
