// Pull requests with a record written straight into them, where a test needs many, or ones that the gate never leaves.
import { emptyRecord } from "../../src/gate/record/record.ts";
import { encodeRecord } from "../../src/gate/record/record-format.ts";

export const GATE = "github-actions[bot]";

export const summary = (column, headline = `In ${column}`, more = {}) =>
  `${encodeRecord({
    ...emptyRecord(),
    verdict: { column, headline, action: "Act.", iteration: 1, rows: [{ id: "look", state: "waiting" }] },
    ...more,
  })}\n### ${headline}`;

/** `chatter` comments come before the summary. With a null `body` there is none. */
export function judged(repository, column, { body = summary(column), chatter = 0, by = GATE, ...details } = {}) {
  const head = repository.pulls[0]?.head;
  const pull = repository.open({ "file.txt": "changed\n" }, { head, ...details });
  for (let n = 0; n < chatter; n++) pull.comment(`Remark ${n}`);
  if (body !== null) pull.comment(body, by);
  pull.label(`verify:${column}`, by);
  return pull;
}
