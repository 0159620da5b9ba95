import type { Entry, Tree } from "../../change/tree.ts";

/** The tree as it will be once these files are written. */
export function withFiles(tree: Tree, files: Map<string, string>): Tree {
  return {
    async list(folder) {
      const entries = new Map((await tree.list(folder)).map((entry) => [entry.name, entry]));
      const prefix = folder && `${folder}/`;
      for (const [file, text] of files) {
        if (!file.startsWith(prefix)) continue;
        const [name = "", deeper] = file.slice(prefix.length).split("/");
        const entry: Entry = { name, kind: deeper ? "folder" : "file", size: deeper ? 0 : Buffer.byteLength(text) };
        if (!deeper || !entries.has(name)) entries.set(name, entry);
      }
      return [...entries.values()];
    },
    read: async (path) => (files.has(path) ? Buffer.from(files.get(path) ?? "") : tree.read(path)),
  };
}
