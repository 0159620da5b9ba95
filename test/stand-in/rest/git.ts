import { execFileSync } from "node:child_process";
import { diff } from "../git/diff.ts";
import { commitsBetween, mergeBase } from "../git/history.ts";
import { emailOf, gitEnv } from "../git/objects.ts";
import { found, Refusal } from "../refusal.ts";
import { userShape } from "../shapes.ts";

export function commitShape(github, { oid, tree, parents, author, committer, message, date }) {
  const signature = (login) => ({ name: login, email: emailOf(login), date });
  return {
    sha: oid,
    commit: { message, tree: { sha: tree }, author: signature(author), committer: signature(committer) },
    author: userShape(github, author),
    committer: userShape(github, committer),
    parents: parents.map((sha) => ({ sha })),
  };
}

/** The object that `ref` or `ref:path` names. */
export function lookUp(repository, expression) {
  const [, ref, path] = expression.match(/^([^:]*)(?::(.*))?$/s);
  const object = repository.resolve(ref);
  return path === undefined || !object ? object : repository.objects.at(object.oid, path);
}

function comparison(ahead, behind) {
  if (ahead > 0) return behind > 0 ? "diverged" : "ahead";
  return behind > 0 ? "behind" : "identical";
}

/** Git makes the archive, so it obeys `.gitattributes` as GitHub's does. */
export function downloadArchive(github, path) {
  const [, , owner, name, commit] = path.split("/");
  const { dir } = found(github.repository(`${owner}/${name}`)).objects;
  const args = ["archive", "--format=tar.gz", `--prefix=${owner}-${name}-${commit.slice(0, 7)}/`, commit];
  return { body: execFileSync("git", args, { cwd: dir, env: gitEnv, maxBuffer: 2 ** 30 }) };
}

export const git = {
  "repos/download-tarball-archive"({ ref }, { github, repository, needs, reply }) {
    needs("contents", "read");
    reply.headers.location = `${github.url}/_archives/${repository.fullName}/${found(repository.resolve(ref)).oid}`;
  },

  "git/get-tree"({ tree_sha, recursive }, { github, repository, needs }) {
    needs("contents", "read");
    const { objects } = repository;
    const tree = objects.treeOf(found(lookUp(repository, tree_sha)).oid);
    if (tree.type !== "tree") throw new Refusal(422, "Invalid object requested. SHA must identify a commit or a tree.");
    // Any value of `recursive` switches it on, "false" included.
    const entries = recursive === undefined ? tree.entries : [...objects.walk(tree.oid)];
    const shown = entries.slice(0, github.limits.treeEntries).map(({ name, path = name, mode, type, oid }) => {
      return { path, mode: mode.padStart(6, "0"), type, sha: oid, size: objects.get(oid)?.bytes?.length };
    });
    return { sha: tree.oid, tree: shown, truncated: shown.length < entries.length };
  },

  "git/get-blob"({ file_sha }, { repository, needs, accept }) {
    needs("contents", "read");
    const bytes = found(repository.objects.get(file_sha)?.bytes);
    if (accept.includes("raw")) return bytes;
    const content = bytes.toString("base64").replace(/.{1,60}/g, "$&\n");
    return { sha: file_sha, size: bytes.length, encoding: "base64", content };
  },

  "git/get-ref"({ ref }, { repository, needs }) {
    needs("contents", "read");
    const commit = found(/^(heads|pull)\//.test(ref) ? repository.resolve(ref) : undefined);
    return { ref: `refs/${ref}`, object: { type: "commit", sha: commit.oid } };
  },

  "repos/compare-commits-with-basehead"({ basehead, page: number = 1 }, { github, repository, needs, page }) {
    needs("contents", "read");
    const { objects } = repository;
    const [base, head] = basehead.split("...").map((ref) => found(repository.resolve(ref)));
    const shared = found(mergeBase(objects, base.oid, head.oid), `No common ancestor between ${basehead}.`);
    const commits = commitsBetween(objects, base.oid, head.oid);
    const behind = commitsBetween(objects, head.oid, base.oid).length;
    return {
      status: comparison(commits.length, behind),
      ahead_by: commits.length,
      behind_by: behind,
      total_commits: commits.length,
      base_commit: commitShape(github, base),
      merge_base_commit: commitShape(github, objects.get(shared)),
      commits: page(commits, 250).map((commit) => commitShape(github, commit)),
      files: number === 1 ? diff(objects, shared, head.oid).slice(0, github.limits.comparedFiles) : undefined,
    };
  },

  "repos/list-activities"({ ref, activity_type, direction, after: _cursor }, { github, repository, needs, page }) {
    needs("contents", "read");
    const pushes = repository.activity
      .filter((push) => ref === undefined || [ref, `refs/heads/${ref}`].includes(push.ref))
      .filter((push) => activity_type === undefined || push.type === activity_type);
    return page(direction === "asc" ? pushes : pushes.toReversed()).map(({ type, at, by, ...push }) => {
      return { ...push, activity_type: type, timestamp: at, actor: userShape(github, by) };
    });
  },
};
