import { expect, test } from "vitest";
import { checkName } from "../../src/gate/pull/check-names.ts";
import { matchPaths } from "../../src/rules/globs/match-paths.ts";

test.each([
  [["src"], ["src", "src/a/.b"], ["src2/a", "lib/src/a"]],
  [["./src/", "/lib"], ["src/a", "lib/a"], ["a"]],
  [["src/**"], ["src/.env", "src/a\nb/c\n.ts", "src/\ta"], ["lib/a"]],
  [["src/*"], ["src/a"], ["src/a/b"]],
  [["packages/*/"], ["packages/a/index.js", "packages/a/b/c.js"], ["lib/a/index.js"]],
  [["services/api-*"], ["services/api-v2/main.go", "services/api-v2.go"], ["services/web/main.go"]],
  [["services/api-*/", "test*/"], ["services/api-v2/main.go", "tests/a.js"], ["src/tests/a.js"]],
  [
    ["./*", "src\\*"],
    ["a", "src/a"],
    ["lib/a", "src/a/b"],
  ],
  [["src", "!src/test*", "!src/gen*/"], ["src/testing/a.ts", "src/general/a.ts"], ["src/test.ts"]],
  [["!docs*", "!gen*/**"], ["docs-site/a.ts"], ["docs.md", "generated/a.ts"]],
  [["src/**.ts"], ["src/a.ts", "src/a/b.ts"], ["src/a.js"]],
  [["*.{css, scss}"], ["a.css", ".b/c/d.scss", "a\n/b\n.css"], ["a.js"]],
  [["./*.css"], ["a.css"], ["b/a.css"]],
  [["packages/*/src"], ["packages/a/src/b.ts"], ["packages/a/test/b.ts"]],
  [["app/[id]/**", "app/(shop)/*.tsx"], ["app/[id]/page.tsx", "app/(shop)/page.tsx"], ["app/shop/page.tsx"]],
  [["src\\auth\\**", "lib/\\*\\*"], ["src/auth/a/b.ts", "lib/a/b"], ["src/b.ts"]],
  [["café/**"], ["café/a", "cafe\u0301/a"], ["cafe/a"]],
  [["src", "!*.md", "!src/vendor"], ["src/a.ts"], ["src/a/b.md", "src/vendor/a.ts"]],
  [["!src/vendor", "src"], ["src/a.ts"], ["src/vendor/a.ts"]],
  [["src", "!src/vendor", "src/vendor/ours.ts"], ["src/vendor/ours.ts"], ["src/vendor/a.ts"]],
  [["!docs"], ["a.ts"], ["docs/a.md"]],
  [["a[", "b(", "{"], ["a[", "b("], ["a"]],
  [[], [], ["a"]],
])("%j", (globs, matching, others) => {
  expect([...matching, ...others].filter(matchPaths(globs))).toEqual(matching);
});

test.each([
  ["**/*-*-*-*-*.snap", "-".repeat(250), ".snap"],
  [`${"*a".repeat(40)}*b`, "a".repeat(250), "b"],
  [`${"**/a/".repeat(20)}b`, "a/".repeat(200), "b"],
  ["+(a|aa)b", "a".repeat(250), "b"],
  [`${"{a,a}".repeat(60)}b`, "a".repeat(60), "b"],
])("slow-pattern: glob %# gets its exact answer", (glob, name, ending) => {
  const paths = [name, name + ending];
  expect(paths.filter(matchPaths([glob]))).toEqual([name + ending]);
  expect(paths.filter(matchPaths([`!${glob}`]))).toEqual([name]);
});

test("a branch pattern that ends in * takes in no branch below it", () => {
  const isGated = (branch) => checkName(branch, "main", ["main*", "release/*/"]) === "verify-cycles";
  expect(["main", "main-2", "main-2/lax", "release/1", "release/1/lax"].filter(isGated)).toEqual([
    "main",
    "main-2",
    "release/1",
  ]);
});
