import fc from "fast-check";
import { expect, test } from "vitest";
import { findInvocations } from "../../src/base/shell/find-invocations.ts";
import { TooIntricate } from "../../src/base/shell/invocation.ts";
import { changedScripts } from "../../src/rules/scripts/changed-scripts.ts";
import { THIS_MACHINE } from "../../src/tools/agents/this-machine.ts";

/** For a longer run: FUZZ_SEED=2 FUZZ_RUNS=100000 npx vitest run test/fuzz/shell.test.ts */
const options = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 500) };

const PIECES =
  String.raw`' " \ ${"`"} $ $( $(( ${"${"} $' ( ) { } [ ] [[ ]] (( )) <( | & && ; ;; < > << <<< <<EOF EOF # = += * ? , .. / - -- %/* :-
  x $x "$@" $0 x=( f() f if then fi for in do done case esac while read eval cd env xargs -I find -exec {} sh -c cat
  printf %s ls git npm run make -C -f node ./a.sh constructor __proto__`.split(/\s+/);
const piece = fc.tuple(fc.constantFrom(...PIECES, "\n", "\0", "\uFFFC", "é"), fc.constantFrom("", " ", " "));
const source = fc.array(piece, { maxLength: 24, size: "max" }).map((pieces) => pieces.flat().join(""));

const search = (command, script) => {
  const tree = { list: async () => [], read: async (path) => (path === "a.sh" ? Buffer.from(script) : null) };
  return changedScripts([{ run: [command] }], ["check.sh"], { before: tree, after: tree });
};

test("any text is read as programs, or refused as too intricate", () => {
  const property = fc.property(source, (text) => {
    let words = [];
    try {
      words = findInvocations(text, import.meta.dirname, THIS_MACHINE).flatMap((one) => one.words);
    } catch (error) {
      if (!(error instanceof TooIntricate)) throw error;
    }
    expect(words.filter((word) => typeof word !== "string")).toEqual([]);
  });
  fc.assert(property, options);
});

test("no text after a script's start, in the command or in a script between, hides it", async () => {
  const property = fc.asyncProperty(source, source, async (command, script) => {
    expect(await search(`./a.sh\n${command}`, `./check.sh\n${script}`)).toEqual(["check.sh"]);
  });
  await fc.assert(property, options);
});
