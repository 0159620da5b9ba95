import { isUtf8 } from "node:buffer";
import * as fs from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { git } from "../change/git.ts";

/** Other ignored files are not lent: a build of the working tree could pass for one of the commit. */
const INSTALLED = /^(node_modules|\.venv|venv|vendor)$/;
/** These hold what leads back into the project: workspace links, editable installs, launchers and autoloaders. */
const LEADS_BACK = /^(@.+|\.bin|bin|lib|python[\d.]+t?|site-packages|.+\.dist-info|composer)$/;
const CACHES = /^(\.cache|\.vite.*|\.tmp|__pycache__)$/;
const LARGEST_COPY = 1024 * 1024;

/** Lets a checkout in `dir` use the dependencies that are installed in the working tree. */
export async function lendDependencies(root: string, dir: string): Promise<void> {
  const namesRoot = new RegExp(`${root.replace(/\W/g, "\\$&")}(?![\\w.-])`, "g");

  /** A folder of links, and not one link: `npm ci` empties the folder that it finds. */
  function mirror(from: string, to: string): void {
    fs.mkdirSync(to);
    for (const entry of fs.readdirSync(from, { withFileTypes: true })) {
      const [source, target] = [join(from, entry.name), join(to, entry.name)];
      if (CACHES.test(entry.name)) continue;
      if (entry.isSymbolicLink()) fs.symlinkSync(destinationOf(source, from), target, "junction");
      else if (entry.isDirectory() && LEADS_BACK.test(entry.name)) mirror(source, target);
      else if (entry.isFile() && fs.statSync(source).size <= LARGEST_COPY) copy(source, target);
      else fs.symlinkSync(source, target, "junction");
    }
  }

  /** A link to a package of the repository must reach the checkout's version of it. */
  function destinationOf(link: string, folder: string): string {
    const path = resolve(folder, fs.readlinkSync(link));
    const inside = relative(root, path);
    return inside.split(sep)[0] === ".." || isAbsolute(inside) ? path : join(dir, inside);
  }

  function copy(source: string, target: string): void {
    const bytes = fs.readFileSync(source);
    const content = isUtf8(bytes) ? bytes.toString().replace(namesRoot, () => dir) : bytes;
    fs.writeFileSync(target, content, { mode: fs.statSync(source).mode });
  }

  const ignored = await git(root, ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
  // Where a folder ignores itself, as a virtual environment does, git names the files in it.
  const folders = ignored.split("\0").map((path) => (basename(path) === ".gitignore" ? dirname(path) : path));
  for (const path of folders.filter((one) => INSTALLED.test(basename(one)))) {
    const [from, to] = [join(root, path), join(dir, path)];
    const isFolder = fs.statSync(from, { throwIfNoEntry: false })?.isDirectory();
    if (isFolder && fs.existsSync(dirname(to)) && !fs.existsSync(to)) mirror(from, to);
  }
}

/** The variables that lead into the working tree, as an active virtual environment's do, turned to the checkout. */
export function searchPathsIn(root: string, dir: string): Record<string, string> {
  const moved = (path: string) => {
    const there = dir + path.slice(root.length);
    return (path + sep).startsWith(root + sep) && fs.existsSync(there) ? there : path;
  };
  const set = ["PATH", "VIRTUAL_ENV", "PYTHONPATH", "NODE_PATH"].filter((name) => process.env[name]);
  return Object.fromEntries(
    set.map((name) => [name, (process.env[name] ?? "").split(delimiter).map(moved).join(delimiter)]),
  );
}
