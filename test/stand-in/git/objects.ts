import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { deflateSync } from "node:zlib";

export const gitEnv = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };

export function writeFile(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

/**
 * A bare repository. Objects are written in git's loose format and remembered by id, so that reading starts no
 * process; git itself diffs and serves them. A fork shares its parent's, as on GitHub.
 */
export class Objects {
  #known = new Map();

  constructor(dir, defaultBranch) {
    this.dir = dir;
    writeFile(join(dir, "HEAD"), `ref: refs/heads/${defaultBranch}\n`);
    writeFile(join(dir, "config"), "[core]\nbare = true\n[uploadpack]\nallowAnySHA1InWant = true\n");
  }

  get(oid) {
    return this.#known.get(oid);
  }

  git(...args) {
    return execFileSync("git", args, { cwd: this.dir, env: gitEnv, encoding: "utf8", maxBuffer: 2 ** 30 });
  }

  setRef(name, oid) {
    writeFile(join(this.dir, name), `${oid}\n`);
  }

  blob(content) {
    const bytes = Buffer.from(content);
    return this.#store({ type: "blob", bytes }, bytes);
  }

  /** `files` maps each path to its `{ mode, oid }`. */
  tree(files) {
    const entries = [];
    for (const [name, group] of Map.groupBy(files, ([path]) => path.split("/", 1)[0])) {
      const [path, file] = group[0];
      if (path === name) {
        entries.push({ name, type: file.mode === "160000" ? "commit" : "blob", mode: file.mode, oid: file.oid });
      } else {
        const below = group.map(([inner, entry]) => [inner.slice(name.length + 1), entry]);
        entries.push({ name, type: "tree", mode: "40000", oid: this.tree(below) });
      }
    }
    const sortKey = ({ name, type }) => Buffer.from(type === "tree" ? `${name}/` : name);
    entries.sort((a, b) => Buffer.compare(sortKey(a), sortKey(b)));
    const parts = entries.flatMap(({ mode, name, oid }) => [Buffer.from(`${mode} ${name}\0`), Buffer.from(oid, "hex")]);
    return this.#store({ type: "tree", entries }, Buffer.concat(parts));
  }

  /** `author` and `committer` are logins. */
  commit({ tree, parents, author, committer = author, message, date }) {
    const signature = (login) => `${login} <${emailOf(login)}> ${Math.floor(new Date(date).getTime() / 1000)} +0000`;
    const lines = [
      `tree ${tree}`,
      ...parents.map((parent) => `parent ${parent}`),
      `author ${signature(author)}`,
      `committer ${signature(committer)}`,
    ];
    const commit = { type: "commit", tree, parents, author, committer, message, date };
    return this.#store(commit, Buffer.from(`${lines.join("\n")}\n\n${message}\n`));
  }

  /** Every entry below a commit or tree, folders included. */
  *walk(oid, prefix = "") {
    for (const entry of this.treeOf(oid).entries) {
      yield { ...entry, path: prefix + entry.name };
      if (entry.type === "tree") yield* this.walk(entry.oid, `${prefix}${entry.name}/`);
    }
  }

  files(oid) {
    const files = this.walk(oid).filter((entry) => entry.type !== "tree");
    return new Map(files.map((entry) => [entry.path, entry]));
  }

  treeOf(oid) {
    const object = this.get(oid);
    return object?.type === "commit" ? this.get(object.tree) : object;
  }

  at(oid, path) {
    let object = this.treeOf(oid);
    for (const name of path.split("/").filter(Boolean)) {
      object = this.get(object?.entries?.find((entry) => entry.name === name)?.oid);
    }
    return object;
  }

  #store(object, content) {
    const loose = Buffer.concat([Buffer.from(`${object.type} ${content.length}\0`), content]);
    const oid = createHash("sha1").update(loose).digest("hex");
    if (!this.#known.has(oid)) {
      writeFile(join(this.dir, "objects", oid.slice(0, 2), oid.slice(2)), deflateSync(loose, { level: 1 }));
      this.#known.set(oid, { ...object, oid, order: this.#known.size });
    }
    return oid;
  }
}

/** The committer of whatever is committed on GitHub's own pages. */
export const WEB_FLOW = "web-flow";

export function emailOf(login) {
  if (login === WEB_FLOW) return "noreply@github.com";
  return login.endsWith("[bot]") ? `1+${login}@users.noreply.github.com` : `${login}@example.com`;
}
