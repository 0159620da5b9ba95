import * as q from "../../../generated/queries.ts";
import type { Comment } from "../../gate/pull/pull.ts";
import { unless } from "../../sync/host/errors.ts";
import type { Edit } from "../../sync/host/host.ts";
import type { GitHub } from "../api/client.ts";
import { graphql } from "../api/graphql.ts";
import { isUnsure, toActor } from "../api/nodes.ts";

async function readComments<T>(github: GitHub, ids: string[], fields: q.Fields<T>) {
  const query = `{ nodes(ids: ${JSON.stringify(ids)}) { id ... on Comment { ${fields} } } }`;
  return (await graphql<{ nodes: (T & { id: string })[] }>(github, query)).data.nodes;
}

export async function readEdits(github: GitHub, comments: Comment[]): Promise<Edit[]> {
  const ids = comments.slice(0, 100).map(({ nodeId }) => nodeId);
  return (await readComments(github, ids, q.history())).flatMap(({ id, userContentEdits }) =>
    (userContentEdits?.nodes ?? []).flatMap(({ editor, editedAt }) =>
      editor ? { of: id, by: toActor(editor), at: Date.parse(editedAt) } : [],
    ),
  );
}

/**
 * Who last edited the comments that name no editor, by node id. A comment's history starts with its author, so if a bot
 * is named there, an edit with no name is a deleted account's. If none is named, that is how GitHub shows a bot.
 */
export async function readEditors(github: GitHub, nodes: q.Written[]): Promise<Map<string, string>> {
  const editors = new Map<string, string>();
  const ids = nodes.filter(isUnsure).map(({ id }) => id);
  for (let some = ids.splice(0, 100); some.length > 0; some = ids.splice(0, 100)) {
    for (const { id, first, last } of (await unless([403], readComments(github, some, q.edits()))) ?? []) {
      const ends = [first, last]
        .flatMap((end) => end?.nodes ?? [])
        .sort((a, b) => b.editedAt.localeCompare(a.editedAt));
      if (ends.some(({ editor }) => editor)) editors.set(id, toActor(ends[0]?.editor ?? null).login);
    }
  }
  return editors;
}
