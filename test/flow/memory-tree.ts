/** A Tree over `{ path: content }`, in which null is no file. It notes what is read. */
export function memoryTree(files) {
  const present = Object.entries(files).filter(([, content]) => content !== null);
  const reads = [];
  return {
    reads,
    async list(folder) {
      const prefix = folder === "" ? "" : `${folder}/`;
      const entries = present
        .filter(([path]) => path.startsWith(prefix))
        .map(([path, content]) => {
          const [name, below] = path.slice(prefix.length).split("/");
          return [name, { name, kind: below ? "folder" : "file", size: below ? 0 : Buffer.byteLength(content) }];
        });
      return [...new Map(entries).values()];
    },
    async read(path) {
      reads.push(path);
      return typeof files[path] === "string" ? Buffer.from(files[path]) : (files[path] ?? null);
    },
  };
}
