import { expect, test } from "vitest";
import { safeLine, safeText } from "../../src/base/terminal-text.ts";

test.each([
  ["é 日本 `x` a::b", "é 日本 `x` a::b", "é 日本 `x` a::b"],
  ["a\r\nb\tc\rd", "a\\r\\nb\\tc\\rd", "a\nb\tc\nd"],
  ["\x1b[1;31mred", "\\u001b[1;31mred", "red"],
  ["\x1b]8;;x\x07link\x1b]", "\\u001b]8;;x\\u0007link\\u001b]", "link\\u001b]"],
  ["a\u202eb\x9b", "a\\u202eb\\u009b", "a\\u202eb\\u009b"],
  [" ::error::a ##[b]", " : :error::a ## [b]", " : :error::a ## [b]"],
  [":\x1b[0m:error::a", ":\\u001b[0m:error::a", ": :error::a"],
])("%j stays text", (text, asLine, asText) => {
  expect([safeLine(text), safeText(text)]).toEqual([asLine, asText]);
});
