/** Identifies content. 128 bits, so that nobody can craft two changes that share an approval. */
export const digest = (...parts: unknown[]): string =>
  process.getBuiltinModule("node:crypto").hash("sha256", JSON.stringify(parts), "base64url").slice(0, 22);
