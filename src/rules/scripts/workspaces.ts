import { readTextFile, type Tree } from "../../change/tree.ts";
import { joinPath } from "../cycles/links.ts";
import { matchPaths } from "../globs/match-paths.ts";

/** Each costs a read. */
const MAX_FOLDERS = 1000;
const LISTS = [["workspaces"], ["workspaces", "packages"], ["packages"]];

/** The folders of the workspace packages that `root` declares, or null if there are too many to look through. */
export async function declaredPackages(root: string, tree: Tree): Promise<string[] | null> {
  const { isSeq, readYaml } = await import("../../base/yaml.ts");
  let looked = 0;

  async function below(folder: string, [part, ...rest]: string[]): Promise<string[]> {
    if (++looked > MAX_FOLDERS) return [];
    if (part === undefined) return [folder];
    if (part === "" || part === ".") return below(folder, rest);
    const entries = await tree.list(folder);
    // `**` ends at a package, or it would list every folder of source.
    if (part === "**" && folder !== root && entries.some(({ name }) => name === "package.json")) return [folder];
    const matches = matchPaths([part]);
    const inner = entries.filter(({ name, kind }) => kind === "folder" && name !== "node_modules" && matches(name));
    const found = inner.map(({ name }) => below(joinPath(folder, name), part === "**" ? [part] : rest));
    return (await Promise.all(found)).flat();
  }

  const found = ["package.json", "pnpm-workspace.yaml"].map(async (name) => {
    // JSON is YAML too.
    const { document } = readYaml(await readTextFile(tree, joinPath(root, name)), "failsafe");
    const globs =
      LISTS.map((path) => document.getIn(path))
        .find(isSeq)
        ?.items.map(String) ?? [];
    return Promise.all(globs.filter((glob) => !glob.startsWith("!")).map((glob) => below(root, glob.split("/"))));
  });
  const folders = (await Promise.all(found)).flat(2);
  return looked > MAX_FOLDERS ? null : folders;
}
