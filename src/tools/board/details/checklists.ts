import * as q from "../../../../generated/queries.ts";
import { findBoxes } from "../../../base/markdown/lines.ts";
import { UserError } from "../../../base/problem.ts";
import { openRecord } from "../../../gate/record/open-record.ts";
import { checksumOf } from "../../../gate/state/checklist-comments.ts";
import type { GitHub } from "../../../github/api/client.ts";
import { batched } from "../../../github/api/graphql.ts";
import { guessIdentity } from "../../../github/api/nodes.ts";
import { readPull } from "../../../github/read/read-pull.ts";
import { applyWrite } from "../../../github/write/apply.ts";
import { describePreview } from "../../../render/sentences/previews.ts";
import { asSentence } from "./as-sentence.ts";
import { BOX_MARK, type CardChecklist, type Tick } from "./details.ts";
import { renderMarkdown } from "./markdown.ts";

/** A comment or an issue that holds a checklist. */
interface Holder {
  id: string;
  url: string;
  body: string;
  preview?: CardChecklist["preview"];
  write(body: string): Promise<unknown>;
}

export async function readWithRecord(github: GitHub, number: number) {
  const read = await readPull(github, batched(github), number);
  const pull = { ...read, identity: guessIdentity(read.comments, read.labelEvents) };
  return { pull, record: openRecord(pull).record };
}

async function readHolders(github: GitHub, number: number, isLoop: boolean) {
  if (isLoop) {
    const { url, body } = await batched(github)(q.issueText({ number }));
    const write = (body: string) => github.api.rest.issues.update({ ...github.repo, issue_number: number, body });
    return { head: null, holders: [{ id: "loop", url, body, write }] };
  }
  const { pull, record } = await readWithRecord(github, number);
  const holders = record.checklists.flatMap(({ id, comment: commentId }): Holder[] => {
    const comment = pull.comments.find(({ id, author }) => id === commentId && author.login === pull.identity);
    if (!comment) return [];
    const { url, body } = comment;
    const said = describePreview(id, pull.head, record);
    const preview = said && { ...said, text: said.text.replaceAll("`", ""), head: pull.head };
    return [{ id, url, body, preview, write: (body) => applyWrite(github, number, { kind: "edit", comment, body }) }];
  });
  return { head: pull.head, holders };
}

/** Above the rule, a comment or an issue says how to sign it. One that is no longer needed has nothing below. */
function belowRule(body: string) {
  const rule = /\n---\r?\n/.exec(body);
  if (!rule) return null;
  const start = rule.index + rule[0].length;
  const text = body.slice(start);
  return { start, text, boxes: findBoxes(text), version: checksumOf(text) };
}

function checklistIn({ id, url, body, preview }: Holder): CardChecklist[] {
  const found = belowRule(body);
  if (!found) return [];
  const { text, boxes, version } = found;
  // The boxes are those that the gate counts, whatever another parser would take for one.
  const marked = text.replaceAll(BOX_MARK, "\ufffd").split("");
  for (const [n, { offset }] of boxes.entries()) marked.splice(offset - 1, 3, BOX_MARK, String(n), BOX_MARK);
  const items = boxes.map(({ text, ticked }) => ({ text: asSentence(text), ticked }));
  return [{ id, url, version, items, preview, html: renderMarkdown(marked.join("")) }];
}

/** Too much to read for every card, so it waits until one is opened. */
export const readChecklists = async (github: GitHub, number: number, isLoop: boolean): Promise<CardChecklist[]> =>
  (await readHolders(github, number, isLoop)).holders.flatMap(checklistIn);

/** Changes one character of the text as it is now, since the gate takes any other edit for tampering. */
export async function tickBox(github: GitHub, { number, checklist, item, ticked, ...seen }: Tick): Promise<void> {
  const { head, holders } = await readHolders(github, number, seen.head === null);
  if (head !== seen.head) throw new UserError("A commit was pushed since you read this.", "Look at it first.");
  const holder = holders.find(({ id }) => id === checklist);
  const found = holder && belowRule(holder.body);
  const box = found?.boxes[item];
  if (!holder || !box || found.version !== seen.version)
    throw new UserError("The checklist has changed since you read it.", "Read it again.");
  if (box.ticked === ticked) return;
  const at = found.start + box.offset;
  await holder.write(holder.body.slice(0, at) + (ticked ? "x" : " ") + holder.body.slice(at + 1));
}
