import { git, gitBytes } from "./git.ts";

/** Contents by blob id, in two processes however many there are. Missing and oversized blobs are left out. */
export async function readGitBlobs(
  root: string,
  ids: string[],
  maxBytes: number,
  env: Record<string, string> = {},
): Promise<Map<string, Uint8Array>> {
  const blobs = new Map<string, Uint8Array>();
  if (ids.length === 0) return blobs;

  const listing = await git(root, ["cat-file", "--batch-check", "--buffer"], { input: lines([...new Set(ids)]), env });
  const wanted = listing.split("\n").flatMap((line) => {
    const [id = "", type, size] = line.split(" ");
    return type === "blob" && Number(size) <= maxBytes ? [{ id, size: Number(size) }] : [];
  });
  if (wanted.length === 0) return blobs;

  const input = lines(wanted.map(({ id }) => id));
  const output = await gitBytes(root, ["cat-file", "--batch", "--buffer"], { input, env });
  let offset = 0;
  for (const { id, size } of wanted) {
    const start = output.indexOf("\n", offset) + 1;
    blobs.set(id, output.subarray(start, start + size));
    offset = start + size + 1;
  }
  return blobs;
}

const lines = (ids: string[]) => `${ids.join("\n")}\n`;
