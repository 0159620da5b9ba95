import { hash } from "node:crypto";
import { onTestFinished } from "vitest";
import { parseCycle } from "../../src/rules/cycles/parse-cycle.ts";
import { showPrompts } from "../../src/select/select-cycles.ts";
import { memoryTree } from "../flow/memory-tree.ts";
import { startModel } from "../stand-in/model.ts";

export async function useModel(decide) {
  const model = await startModel(decide);
  onTestFinished(() => model.close());
  return model;
}

export const cycleOf = async (id, labels) => (await parseCycle(id, `${id}.md`, `# ${id}\n\n${labels}\n`)).cycle;

/** A change held in memory: `{ path: [before, after, oldPath?] }`, with null for a side that does not exist. */
export function changeOf(contents) {
  const blobs = new Map();
  const version = (content) => {
    if (content === null) return null;
    const blob = hash("sha1", content);
    blobs.set(blob, Buffer.from(content));
    return { mode: "100644", blob };
  };
  const files = Object.entries(contents).map(([path, [before, after, oldPath]]) => ({
    path,
    oldPath,
    before: version(before),
    after: version(after),
  }));
  const reads = [];
  async function readBlobs(ids, maxBytes) {
    reads.push(ids);
    return new Map(ids.filter((id) => blobs.get(id).length <= maxBytes).map((id) => [id, blobs.get(id)]));
  }
  return { files, complete: true, readBlobs, reads };
}

/** A merge base held in memory: the old side of a change, and the `untouched` files. */
export function baseOf(contents, untouched) {
  const before = Object.entries(contents).flatMap(([path, [text, , oldPath = path]]) =>
    text === null ? [] : [[oldPath, text]],
  );
  const texts = { ...Object.fromEntries(before), ...untouched };
  const files = Object.entries(texts).map(([path, text]) => ({ path, blob: hash("sha1", text), size: text.length }));
  return {
    commit: "base",
    tree: memoryTree(texts),
    list: async (most) => (files.length > most ? null : files),
    async read(wanted, visit) {
      for (const { path, blob } of wanted) visit(blob, Buffer.from(texts[path]));
    },
  };
}

export const login = await cycleOf("login", "When: Signing in changes");

export const requestFor = (contents, rest = {}) => ({
  cycles: [login],
  change: changeOf(contents),
  send: "diff",
  env: {},
  ...rest,
});

/** All that would be sent, without the line that the prompt puts at its own middle. */
export const shown = async (contents, rest) =>
  (await showPrompts(requestFor(contents, rest))).join("").replace(/^Check code 2.*\n/gm, "");

export const lines = (count, line) => Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");

export function packageLock(count, edit = () => ({})) {
  const entry = (index) => {
    const name = `package-${index}`;
    const { version = "1.0.0", ...rest } = edit(index) ?? {};
    const resolved = `https://registry.example.com/${name}/-/${name}-${version}.tgz`;
    const integrity = `sha512-${hash("sha512", name + version, "base64")}`;
    return [`node_modules/${name}`, { version, resolved, integrity, ...rest }];
  };
  const packages = Object.fromEntries(Array.from({ length: count }, (_, index) => entry(index)));
  return `${JSON.stringify({ lockfileVersion: 3, packages }, null, 2)}\n`;
}
