import { posix } from "node:path";

const MAX_PATH_CHARS = 300;

const withoutEnding = (path: string) => path.replace(/(?<=[^/])\.\w+$/, "");
/** For a/b/c, that is a/b/c, b/c and c. */
const endsOf = (path: string) => path.split("/").map((_, at, parts) => parts.slice(at).join("/"));
/** For a/b/c, that is a and a/b. */
export const foldersOf = (path: string): string[] => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));

/**
 * Finds which of the `gone` paths a file mentions: from its own folder, from the root, at the end of an address, or by
 * as much of the path's end as no `kept` path shares. An import may leave the ending out.
 */
export function findMentions(gone: string[], kept: Set<string>): (path: string, text: string) => Set<string> {
  const whole = new Map([
    ...gone.map((path) => [withoutEnding(path), path] as const),
    ...gone.map((path) => [path, path] as const),
  ]);
  const ends = new Map([...whole].flatMap(([form, path]) => endsOf(form).map((end) => [end, path] as const)));
  for (const path of kept) {
    for (const end of [path, withoutEnding(path)].flatMap(endsOf)) ends.delete(end);
    // An import of `./cart` still works once cart.js is cart.ts.
    if (whole.get(withoutEnding(path)) !== withoutEnding(path)) whole.delete(withoutEnding(path));
  }
  const stems = new Set(gone.map((path) => withoutEnding(posix.basename(path))));
  // The text is read byte by byte, so that no encoding can spoil it.
  const escaped = [...stems].map((stem) => Buffer.from(stem).toString("latin1").replace(/\W/g, "\\$&"));
  const pattern = new RegExp(String.raw`(?<![\w-])(?:${escaped.join("|")})(?![\w-])(?:\.[\w-]+){0,5}`, "g");

  function meant(written: string, folder: string): string | undefined {
    // A bare word is only a word.
    if (!/[./]/.test(written) && !/^[A-Z]\w*file$/.test(written)) return undefined;
    const beside = posix.join(folder, written);
    if (kept.has(beside)) return undefined;
    if (whole.has(beside)) return whole.get(beside);
    const end = written.replace(/^(?:[.@]{0,2}\/)+/, "");
    const inAddress = /^\/\/.*?\/(?:blob|tree|raw)\/(?:main|master|develop|trunk|HEAD)\/(.+)/.exec(written)?.[1];
    if (inAddress) return whole.get(inAddress);
    if (!/[./]/.test(end)) return undefined;
    // What stands before a path from the root may be a variable, or a container's folder.
    const fromRoot = endsOf(end).filter((part) => part === end || part.includes("/"));
    return ends.get(end) ?? whole.get(fromRoot.find((part) => whole.has(part) || kept.has(part)) ?? "");
  }

  return (path, text) => {
    const found = new Set<string>();
    for (const { 0: name, index } of text.matchAll(pattern)) {
      let start = index;
      while (start > index - MAX_PATH_CHARS && /[\w./@+\x80-\xff-]/.test(text[start - 1] ?? "")) start--;
      const target = meant(Buffer.from(text.slice(start, index) + name, "latin1").toString(), posix.dirname(path));
      if (target !== undefined) found.add(target);
    }
    return found;
  };
}
