import { expect, test } from "vitest";
import { parseCommands } from "../../src/gate/commands/parse-commands.ts";

const read = (body) =>
  parseCommands(body)
    .filter(({ doubt }) => !doubt)
    .map(({ kind, words }) => `${kind} ${words}`.trim());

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
  ["Checked these:\n- a phone\n- a desk\n\n/approve", ["approve"]],
  ["Tested on: Safari\n/approve", ["approve"]],
  ["Use `<code>` or `<!--` here.\n\n/approve", ["approve"]],
  [
    "See [the page](https://example.com).\n/approve see https://example.com/?a=1",
    ["approve see https://example.com/?a=1"],
  ],
  ["/reject why is it red?", ["reject why is it red?"]],
  ["/approve cancel", ["withdraw"]],
  ["/approve wording cancel", ["withdraw wording"]],
  ["/verify approve Undo", ["withdraw"]],
  ["/approve --cancel", ["withdraw"]],
  ["/approve wording cancelled, wrong one", ["withdraw wording, wrong one"]],
  ["/approve cancel-order", ["approve cancel-order"]],
  ["Checked on my phone, all fine:\n\n/approve", ["approve"]],
  ["/unapprove", ["withdraw"]],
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

test.each([
  "Von: reviewer <notifications@github.com>\nGesendet: Montag, 3. März 2025 10:00\nAn: acme/shop",
  "**De :** reviewer\n\n**Envoyé :** lundi",
  "差出人: reviewer\n送信日時: 月曜日",
  "发件人：reviewer\n主题：Restyle",
  "От: reviewer\nТема: Restyle",
  "Am 03.03.2025 um 10:00 schrieb reviewer:",
  "El lun, 3 mar, reviewer ***@***.***> escribió:",
  "reviewer a écrit :",
  "-----Ursprüngliche Nachricht-----",
  "________________________________",
])("mailed-history-signs-nothing: below %j", (head) => {
  expect(read(`Not yet.\n\n${head}\n\n/approve\n\n—\nReply to this email directly.`)).toEqual([]);
});

test.each([
  "/approve?",
  "/approve ?",
  "/approve wording?",
  "/approve？",
  "/approve is this how? Thanks",
  "/verify allow?",
  "/verify override?",
])("a-question-signs-nothing: %j", (body) => {
  expect(parseCommands(body)).toMatchObject([{ doubt: "question" }]);
});

test.each([
  "This is wrong. /reject",
  "@gate /reject too red",
  "/rejected",
  "**/reject** too red",
  "`/reject too red`",
  "- /reject too red",
  "    /reject too red",
  "\u00a0/reject too red",
  "\u200b/reject too red",
  "／reject too red",
  "\\/reject too red",
  "> They said\n/reject too red",
  "```\nnever closed\n/reject too red",
  "It isn`t right\n/reject",
  "On Mon, 3 Mar 2025, author <a@example.com> wrote:\n> Ready?\n\n/reject No",
  "Browser: Safari\nDevice: phone\n\n/reject too red",
])("reject-is-never-silent: %j is seen", (body) => {
  expect(parseCommands(body)).toMatchObject([{ kind: "reject" }]);
});

test.each([
  "> /reject too red",
  "```\n/reject\n```",
  "You can use `/reject` too.",
  "See src/reject and ./reject.ts",
  "POST /reject/all",
])("%j only mentions a rejection", (body) => {
  expect(parseCommands(body)).toEqual([]);
});

test.each(["Sorry, wrong one. /approve cancel", "`/approve cancel`", "> Sure?\n/unapprove"])(
  "approval-can-be-withdrawn: %j is seen",
  (body) => {
    expect(parseCommands(body)).toMatchObject([{ kind: "withdraw", doubt: "unclear" }]);
  },
);
