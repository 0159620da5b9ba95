import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import type { ReadableStream } from "node:stream/web";
import { createGunzip } from "node:zlib";
import { extract } from "tar-stream";
import type { BaseFile, Visit } from "../../change/base-files.ts";
import type { GitHub } from "../api/client.ts";
import { blobId } from "./blobs.ts";

/**
 * Visits those of the files that a commit's archive holds, as it arrives. An entry is known by its hash and never by its
 * name, since `.gitattributes` can have an archive rewrite a file, as `export-subst` and `eol` do.
 */
export async function readArchive(github: GitHub, ref: string, files: BaseFile[], visit: Visit, signal: AbortSignal) {
  const asked = { ...github.repo, ref, request: { parseSuccessResponseBody: false } };
  const { data } = await github.api.rest.repos.downloadTarballArchive(asked);
  const sizes = new Set(files.map(({ size }) => size));
  const wanted = new Set(files.map(({ blob }) => blob));
  const entries = extract();
  // A failure of the download ends the loop below too, which reports it.
  const into = entries as unknown as NodeJS.WritableStream;
  pipeline(Readable.fromWeb(data as ReadableStream), createGunzip(), into, { signal }).catch(() => {});

  for await (const entry of entries) {
    if (entry.header.type !== "file" || !sizes.has(entry.header.size)) {
      entry.resume();
      continue;
    }
    const bytes = await buffer(entry as AsyncIterable<Buffer>);
    const blob = blobId(bytes, ref);
    if (wanted.delete(blob)) visit(blob, bytes);
    if (wanted.size === 0) return;
  }
}
