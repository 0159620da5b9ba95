import { decodeText } from "../base/decode.ts";

export interface Entry {
  name: string;
  /** A submodule is a folder with nothing in it. */
  kind: "file" | "folder" | "link";
  size: number;
}

/** A repository's files at one moment: a working tree, a commit in git or a commit on GitHub. It follows no link. */
export interface Tree {
  /** What is directly in a folder; "" is the root. A missing folder is empty. */
  list(folder: string): Promise<Entry[]>;
  /** A file's bytes, a link's target, or null if the path is neither. */
  read(path: string): Promise<Uint8Array | null>;
}

/** A file's text, or "" if it is missing. */
export async function readTextFile(tree: Tree, path: string): Promise<string> {
  const bytes = await tree.read(path);
  return bytes ? decodeText(bytes) : "";
}
