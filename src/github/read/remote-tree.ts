import * as q from "../../../generated/queries.ts";
import type { Entry, Tree } from "../../change/tree.ts";
import { CONFIG_FILE } from "../../rules/config/config.ts";
import { CYCLE_FOLDERS } from "../../rules/cycles/cycle.ts";
import { loadRules, type Rules } from "../../rules/load-rules.ts";
import { GitHubError } from "../../sync/host/errors.ts";
import type { GitHub } from "../api/client.ts";
import { type Ask, asLiteral } from "../api/graphql.ts";
import { BLOB, bytesOf } from "./blobs.ts";

type ObjectNode = (Partial<q.Blob> & { entries?: (q.TreeEntry & { object?: ObjectNode })[] }) | null;

const LINK_MODE = 0o120000;
const CYCLE_DEPTH = 4;

/** GraphQL has no recursion, so a folder's contents are spelt out to a depth. */
const objectFields = (depth: number): string =>
  `${BLOB} ... on Tree { entries { ${q.treeEntry()} ${depth > 0 ? `object { ${objectFields(depth - 1)} }` : ""} } }`;

export function remoteTree(github: GitHub, ask: Ask, commit: string): Tree & { readRules(): Promise<Rules> } {
  const objects = new Map<string, Promise<ObjectNode>>();

  function keepContents(path: string, node: ObjectNode): ObjectNode {
    for (const { name, object } of node?.entries ?? []) {
      if (object !== undefined)
        objects.set(`${path}/${name}`, Promise.resolve(keepContents(`${path}/${name}`, object)));
    }
    return node;
  }

  function objectAt(path: string, depth = 0): Promise<ObjectNode> {
    const field = `object(expression: ${asLiteral(`${commit}:${path}`)}) { ${objectFields(depth)} }`;
    const found = objects.get(path) ?? ask<{ object: ObjectNode }>(field).then((node) => keepContents(path, node));
    objects.set(path, found);
    return found;
  }

  return {
    async list(folder) {
      const entries = (await objectAt(folder))?.entries ?? [];
      return entries.map(({ name, type, mode, size }): Entry => {
        return { name, size, kind: type !== "blob" ? "folder" : mode === LINK_MODE ? "link" : "file" };
      });
    },
    async read(path) {
      const node = await objectAt(path);
      return node?.oid === undefined ? null : bytesOf(github, node as q.Blob);
    },
    /** Fetches in one request what loading the rules would otherwise ask for folder by folder. */
    async readRules() {
      const parents = [...CYCLE_FOLDERS, CONFIG_FILE].map((path) => path.replace(/\/.*/, ""));
      const [root] = await Promise.all([
        ...["", ...parents, CONFIG_FILE].map((path) => objectAt(path)),
        ...CYCLE_FOLDERS.map((folder) => objectAt(folder, CYCLE_DEPTH)),
      ]);
      // A commit that GitHub cannot find looks like one with no cycles, which would pass.
      if (!root) throw new GitHubError(`GitHub does not show commit ${commit}.`, "Try again.", 404);
      return loadRules(this);
    },
  };
}
