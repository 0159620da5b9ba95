import { expect, test } from "vitest";
import { parseCommands } from "../../src/gate/commands/parse-commands.ts";

const read = (body) => parseCommands(body).map(({ kind, words }) => `${kind} ${words}`.trim());

test.each([
  ["/approve", ["approve"]],
  ["/Approve", ["approve"]],
  ["   /approve  ", ["approve"]],
  ["/approve.", ["approve"]],
  ["/approve visual-check abc1234", ["approve visual-check abc1234"]],
  ["Looks good.\r\n/approve\r\n", ["approve"]],
  ["/reject: too red", ["reject too red"]],
  ["/verify", ["verify"]],
  ["/verify all", ["verify all"]],
  ["/verify allow", ["allow"]],
  ["/verify allowed-hosts", ["verify allowed-hosts"]],
  ["/verify approve wording", ["approve wording"]],
  ["/verify\treject too red", ["reject too red"]],
  ["/verify waive lint it is flaky", ["waive lint it is flaky"]],
  ["/verify override the site is down", ["override the site is down"]],
  ["/verify\napprove", ["verify"]],
  ["/approve wording\n/verify lint", ["approve wording", "verify lint"]],
  ["> Ready?\n\n/approve", ["approve"]],
  ["```\ncode\n```\n/approve", ["approve"]],
  ["<!-- a note -->\n/approve", ["approve"]],
  ["/reject too red\n\nOn Mon, 3 Mar 2025, author <a@example.com> wrote:\n/approve", ["reject too red"]],
])("%j gives %j", (body, commands) => {
  expect(read(body)).toEqual(commands);
});

test.each([
  "Please /approve",
  "/approved",
  "/approve-later",
  "/verify/index.ts is the file",
  "approve",
  "\\/approve",
  "`/approve`",
  "`a\n/approve\nb`",
  "    /approve",
  "\t/approve",
  "- /approve",
  "> /approve",
  "> They said\n/approve",
  "```\n/approve\n```",
  "~~~sh\n/approve\n~~~",
  "````\n```\n/approve\n````",
  "```\n/approve",
  "<!--\n/approve\n-->",
  "<!--\n\n/approve\n\n-->",
  "Text <!--\n\n/approve\n\n-->",
  "<!--\n\n/approve",
  "<blockquote>\n\n/approve\n\n</blockquote>",
  "<pre>\n\n/approve\n\n</pre>",
  "[a]: b '\n/approve\n'",
  "[a](b '\n/approve\n')",
  "![\n/approve\n](a.png)",
  "Thanks\n\nOn Mon, 3 Mar 2025 at 10:00, author\n<notifications@github.com> wrote:\n\n/approve",
  "Thanks\n\n-----Original Message-----\n/approve",
  "Thanks\n\nFrom: author\nSent: Monday\n\n/approve",
])("%j gives no command", (body) => {
  expect(read(body)).toEqual([]);
});

test("the lines below a command are its note, up to the next", () => {
  expect(parseCommands("/approve\nOn a phone.\n\nAnd a desk.\n/reject Too red\nSee the header.")).toEqual([
    { kind: "approve", words: "", note: "On a phone.\n\nAnd a desk." },
    { kind: "reject", words: "Too red", note: "See the header." },
  ]);
});

test("of a flood of commands few are read, and a rejection is never the one left out", () => {
  const commands = read(`${"/approve\n".repeat(5000)}/reject Too red`);
  expect(commands.length).toBeLessThan(20);
  expect(commands.at(-1)).toBe("reject Too red");
});
