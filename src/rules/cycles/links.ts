import type { Entry, Tree } from "../../change/tree.ts";

export type Found = { kind: "file" | "folder"; path: string; size: number } | { kind: "missing" | "outside" | "loop" };

const MAX_LINKS = 16;

export const joinPath = (folder: string, name: string): string => (folder ? `${folder}/${name}` : name);

/** Asks once for each path, since an answer can cost a request. */
export function onceEach<T>(ask: (path: string) => Promise<T>): (path: string) => Promise<T> {
  const answers = new Map<string, Promise<T>>();
  return (path) => {
    const answer = answers.get(path) ?? ask(path);
    answers.set(path, answer);
    return answer;
  };
}

/**
 * Finds what a path really names, following links inside the tree only. `via` is every path that the answer depends on
 * because of a link: the links themselves, and where they end, even if nothing is there.
 */
export async function follow(tree: Tree, path: string): Promise<Found & { via: string[] }> {
  const left = path.split("/");
  const real: string[] = [];
  const via: string[] = [];
  let last: Entry | undefined;

  for (let name = left.shift(); name !== undefined; name = left.shift()) {
    if (name === "" || name === ".") continue;
    last = undefined;
    if (name === ".git" || (name === ".." && real.pop() === undefined)) return { kind: "outside", via };
    if (name === "..") continue;

    const here = [...real, name].join("/");
    last = (await tree.list(real.join("/"))).find((entry) => entry.name === name);
    if (!last || (last.kind === "file" && left.length > 0)) {
      return { kind: "missing", via: via.length > 0 ? [...via, [here, ...left].join("/")] : [] };
    }
    if (last.kind !== "link") {
      real.push(name);
      continue;
    }
    if (via.push(here) > MAX_LINKS) return { kind: "loop", via };
    const target = new TextDecoder().decode((await tree.read(here)) ?? undefined);
    if (/^(?:\/|[a-z]:[\\/])/i.test(target)) return { kind: "outside", via };
    left.unshift(...target.split("/"));
  }
  if (via.length > 0) via.push(real.join("/"));
  return { kind: last?.kind === "file" ? "file" : "folder", path: real.join("/"), size: last?.size ?? 0, via };
}
