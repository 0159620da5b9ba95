import { git, gitFailed } from "./git.ts";

/** Contents by blob id, in two processes however many there are. Missing and oversized blobs are left out. */
export async function readGitBlobs(root: string, ids: string[], maxBytes: number, env?: Record<string, string>) {
  const blobs = new Map<string, Uint8Array>();
  if (ids.length === 0) return blobs;

  const listing = await git(root, ["cat-file", "--batch-check", "--buffer"], { input: lines([...new Set(ids)]), env });
  const wanted = listing.split("\n").flatMap((line) => {
    const [id = "", type, size] = line.split(" ");
    return type === "blob" && Number(size) <= maxBytes ? [{ id, header: line.length + 1, size: Number(size) }] : [];
  });
  if (wanted.length === 0) return blobs;

  // Each blob comes as its line of the listing, its bytes and a line end. Gathering chunks would take twice the memory.
  const output = Buffer.allocUnsafe(wanted.reduce((total, { header, size }) => total + header + size + 1, 0));
  let filled = 0;
  const onData = (chunk: Buffer) => (filled += chunk.copy(output, filled));
  await git(root, ["cat-file", "--batch", "--buffer"], { input: lines(wanted.map(({ id }) => id)), env, onData });
  if (filled < output.length) throw gitFailed("an object went missing while it was read");

  let offset = 0;
  for (const { id, header, size } of wanted) {
    blobs.set(id, output.subarray(offset + header, offset + header + size));
    offset += header + size + 1;
  }
  return blobs;
}

const lines = (ids: string[]) => `${ids.join("\n")}\n`;
