import { UserError } from "../../base/problem.ts";
import { MOST_SHOWN, readShownPage, type ShownFile } from "../../render/shown-page.ts";
import { unless } from "../../sync/host/errors.ts";
import type { GitHub } from "../api/client.ts";

/** The files are in Base64. */
const MOST_BYTES = 2 * MOST_SHOWN.bytes;

/** The files that a job kept for `Show:`. */
export async function readShownFiles({ api, repo }: GitHub, artifact: number): Promise<ShownFile[]> {
  // It is asked for as a zip, and comes as it was uploaded.
  const asked = { ...repo, artifact_id: artifact, archive_format: "zip", request: { parseSuccessResponseBody: false } };
  const found = await unless([404, 410], api.rest.actions.downloadArtifact(asked));
  if (!found) throw new UserError("GitHub no longer has these files.", "Run the cycle again with `/verify ID`.");
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of found.data as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > MOST_BYTES) break;
    chunks.push(chunk);
  }
  const files = size > MOST_BYTES ? [] : readShownPage(Buffer.concat(chunks).toString());
  if (files.length > 0) return files;
  throw new UserError("What the job kept is not the page that `Show:` makes.", "Look at it on GitHub.");
}
