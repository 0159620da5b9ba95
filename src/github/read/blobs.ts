import { createHash } from "node:crypto";
import * as q from "../../../generated/queries.ts";
import { unless } from "../../sync/host/errors.ts";
import type { GitHub } from "../api/client.ts";
import { type Ask, asLiteral } from "../api/graphql.ts";

export const BLOB = `... on Blob { ${q.blob()} }`;

/** The id that these bytes have in the repository of `anyId`, whose length tells the hash. */
export const blobId = (bytes: Uint8Array, anyId: string): string =>
  createHash(anyId.length > 40 ? "sha256" : "sha1")
    .update(`blob ${bytes.length}\0`)
    .update(bytes)
    .digest("hex");

/** GraphQL gives text, which may be cut short or converted from another encoding. The id tells whether it is the blob. */
export function exactBytes({ oid, text }: q.Blob): Uint8Array | null {
  const bytes = Buffer.from(text ?? "");
  return blobId(bytes, oid) === oid ? bytes : null;
}

export const askForBlob = (ask: Ask, id: string): Promise<q.Blob | null> =>
  ask<{ object: q.Blob | null }>(`object(oid: ${asLiteral(id)}) { ${BLOB} }`);

export async function bytesOf({ api, repo }: GitHub, blob: q.Blob): Promise<Uint8Array> {
  const asked = { ...repo, file_sha: blob.oid };
  return exactBytes(blob) ?? Buffer.from((await api.rest.git.getBlob(asked)).data.content, "base64");
}

/** A hundred to a request. Only a blob that GraphQL garbles or cuts short takes a request of its own. */
export async function readBlobs(github: GitHub, ask: Ask, ids: string[], maxBytes: number) {
  const blobs = new Map<string, Uint8Array>();
  for (const blob of await Promise.all([...new Set(ids)].map((id) => askForBlob(ask, id)))) {
    if (blob?.byteSize === undefined || blob.byteSize > maxBytes) continue;
    const bytes = await unless([403, 404, 422], bytesOf(github, blob));
    if (bytes) blobs.set(blob.oid, bytes);
  }
  return blobs;
}
