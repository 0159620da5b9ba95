// What GitHub would refuse, alter or have no room for.

import { expect, test } from "vitest";
import { digest } from "../../src/base/digest.ts";
import { notYetWeighed } from "../../src/gate/commands/requests.ts";
import { checkName } from "../../src/gate/pull/check-names.ts";
import { emptyRecord } from "../../src/gate/record/record.ts";
import { boundRecord, encodeRecord } from "../../src/gate/record/record-format.ts";
import { fenced, paragraphs } from "../../src/render/comments/markdown.ts";
import { readJobLog, resultLine } from "../../src/render/job-log.ts";
import { checkTitle } from "../../src/render/sentences/check-title.ts";

test("a check's title has no space that GitHub could trim", () => {
  expect(checkTitle("Overridden by admin: ship it 🚀")).toBe("Overridden by admin: ship it");
  expect(checkTitle("🎨 Look 🎨 failed", "Fix it.")).toBe("Look failed. Fix it.");
});

test("a comment holds no NUL, and no half of an emoji where a log was cut", () => {
  const { output } = readJobLog(resultLine({ result: "failed", detail: "exit code 1", tail: `${"🚀".repeat(2000)}!` }));
  const body = paragraphs(fenced(output), "a\0b");
  expect(Buffer.from(body).toString()).toBe(body);
  expect(body).not.toContain("\0");
});

test("any branch gets a name that a status can have, and that no other branch has", () => {
  const branches = ["go-🚀", "go-🎨", "go-", `${"x".repeat(250)}1`, `${"x".repeat(250)}2`];
  const names = branches.map((branch) => checkName(branch, "main", []));
  expect(new Set(names).size).toBe(branches.length);
  for (const name of names) expect(name).toMatch(/^[ -~]{1,255}$/);
});

const decisions = (count, fields) =>
  Array.from({ length: count }, (_, n) => ({
    id: `${fields.kind}${n}`,
    source: "c1",
    via: "comment",
    by: "reviewer",
    at: 1000,
    ...fields,
  }));

test("a flood of refused commands hides no rejection from the same second", () => {
  const record = boundRecord({
    ...emptyRecord(),
    decisions: decisions(500, { kind: "approve", refused: { kind: "no-permission" } }),
  });
  expect(record.decisions).toHaveLength(20);
  const requests = [...decisions(500, { kind: "approve" }), ...decisions(1, { kind: "reject" })];
  expect(notYetWeighed(requests, record)).toMatchObject([{ kind: "reject" }]);
});

test("a fork stays allowed, however many approvals follow", () => {
  const all = [...decisions(1, { kind: "allow" }), ...decisions(500, { kind: "approve" })];
  const kept = boundRecord({ ...emptyRecord(), decisions: all }).decisions;
  expect(kept.length).toBeLessThan(400);
  expect(kept[0].kind).toBe("allow");
});

test("250 checklists with long ids can be signed one by one, and the record still fits", () => {
  const signed = Array.from({ length: 250 }, (_, n) => ({ id: `payments/${digest(n)}`, stamp: digest("text", n) }));
  const record = boundRecord({
    ...emptyRecord(),
    shown: [1, 2, 3].map((at) => ({ head: "a", change: "b", branch: "main", checklists: signed, at })),
    selections: signed.map(({ id }) => {
      return {
        id,
        title: digest("title", id),
        stamp: digest(id),
        selected: true,
        by: "model",
        reason: digest("why", id),
        file: "a",
      };
    }),
    decisions: decisions(250, { kind: "approve" }).map((decision, n) => ({ ...decision, signs: [signed[n]] })),
  });
  expect(record.decisions).toHaveLength(250);
  const checklists = signed.map(({ id }, n) => ({ id, comment: String(n), ticks: [] }));
  expect(encodeRecord({ ...record, checklists }).length).toBeLessThan(50_000);
});
