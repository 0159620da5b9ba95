import type { Comment } from "../../gate/pull/pull.ts";
import type { Edit } from "../../sync/host/host.ts";
import type { GitHub } from "../api/client.ts";
import { graphql } from "../api/graphql.ts";
import { toActor } from "../api/nodes.ts";
import * as q from "../api/queries.generated.ts";

export async function readEdits(github: GitHub, comments: Comment[]): Promise<Edit[]> {
  const ids = JSON.stringify(comments.slice(0, 100).map(({ nodeId }) => nodeId));
  const { data } = await graphql<{ nodes: q.History[] }>(
    github,
    `{ nodes(ids: ${ids}) { ... on Comment { ${q.history()} } } }`,
  );
  return data.nodes.flatMap(({ id, userContentEdits }) =>
    (userContentEdits?.nodes ?? []).flatMap(({ editor, editedAt }) =>
      editor ? { of: id, by: toActor(editor), at: Date.parse(editedAt) } : [],
    ),
  );
}
