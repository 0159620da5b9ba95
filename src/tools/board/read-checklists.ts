import * as q from "../../../generated/queries.ts";
import { findBoxes } from "../../base/markdown/lines.ts";
import { openRecord } from "../../gate/record/open-record.ts";
import type { GitHub } from "../../github/api/client.ts";
import { batched } from "../../github/api/graphql.ts";
import { guessIdentity } from "../../github/api/nodes.ts";
import { readPull } from "../../github/read/read-pull.ts";
import type { Card, CardChecklist } from "./board.ts";

const ENTITIES: Record<string, string> = { "&lt;": "<", "&gt;": ">", "&amp;": "&" };

/** Undoes the escaping that a comment needed. The page shows the result as text. */
export const asSentence = (markdown: string): string =>
  markdown
    .replace(/`[^`]*`|\\([^\w\s])|&(?:lt|gt|amp);|\u200b/g, (found, escaped?: string) => {
      return found === "\u200b" ? "" : (escaped ?? ENTITIES[found] ?? found);
    })
    .trim();

/** Above the rule, a comment or an issue says how to sign it. One that is no longer needed has nothing below. */
function checklistIn(id: string, { url, body }: { url: string; body: string }): CardChecklist[] {
  const text = /\n---\r?\n([\s\S]*)/.exec(body)?.[1]?.trim();
  if (text === undefined) return [];
  const items = findBoxes(text).map(({ text, ticked }) => ({ text: asSentence(text), ticked }));
  return [{ id, url, items, text }];
}

/** Too much to read for every card, so it waits until one is opened. */
export async function readChecklists(github: GitHub, { kind, number }: Card): Promise<CardChecklist[]> {
  if (kind === "loop") return checklistIn("loop", await batched(github)(q.issueText({ number })));
  const pull = await readPull(github, batched(github), number);
  const identity = guessIdentity(pull.comments, pull.labelEvents);
  const { record } = openRecord({ ...pull, identity });
  return record.checklists.flatMap(({ id, comment: commentId }) => {
    const comment = pull.comments.find(({ id, author }) => id === commentId && author.login === identity);
    return comment ? checklistIn(id, comment) : [];
  });
}
