import { decodeText, withoutColours } from "../../../base/decode.ts";
import type { Problem } from "../../../base/problem.ts";
import type { Entry, Tree } from "../../../change/tree.ts";
import { at } from "./problems.ts";

const MAX_ARTIFACT_BYTES = 256 * 1024;
const MAX_TOTAL_BYTES = 4 * 1024 * 1024;
const MAX_ARTIFACTS = 2000;
/** Fences and comments take the markdown parser far longer than any other text. */
const MAX_FENCES = 5000;

export interface Artifact {
  file: string;
  /** Empty when it could not be read. */
  text: string;
  /** Why it could not be read. */
  problem: Problem | null;
}

export type ArtifactReader = ReturnType<typeof artifactReader>;

/** Reads within fixed bounds, since on a pull request the artifacts are anyone's. */
export function artifactReader(tree: Tree) {
  const total = { bytes: 0, files: 0, fences: 0 };

  function refusal({ kind, size }: Entry): string | null {
    if (kind !== "file") return `This is a ${kind}, not a file. Put the artifact itself here.`;
    if (size > MAX_ARTIFACT_BYTES) return "This is larger than 256 KiB. Shorten it, and keep long logs elsewhere.";
    total.bytes += size;
    total.files += 1;
    if (total.bytes <= MAX_TOTAL_BYTES && total.files <= MAX_ARTIFACTS) return null;
    return `The run's artifacts come to more than 4 MiB or ${MAX_ARTIFACTS} files. Split the work into several runs.`;
  }

  async function readOne(file: string, entry: Entry): Promise<Artifact> {
    const unreadable = (message: string) => ({ file, text: "", problem: at({ file }, message) });
    const refused = refusal(entry);
    if (refused) return unreadable(refused);
    const bytes = await tree.read(file);
    if (!bytes) return unreadable("This could not be read. Check that it is a readable file.");
    const text = withoutColours(decodeText(bytes));
    total.fences += text.match(/```|~~~|<!--|-->/g)?.length ?? 0;
    if (total.fences > MAX_FENCES)
      return unreadable("The run's artifacts have too many code blocks. Keep logs elsewhere.");
    return text.includes("\0") ? unreadable("This is not text. Save it as UTF-8.") : { file, text, problem: null };
  }

  return {
    async folders(parent: string): Promise<string[]> {
      return (await tree.list(parent)).filter(({ kind }) => kind === "folder").map(({ name }) => name);
    },
    /** The files directly in a folder that have a wanted name, by that name. */
    async read(folder: string, wanted: (name: string) => boolean): Promise<Map<string, Artifact>> {
      const entries = (await tree.list(folder)).filter(({ name }) => wanted(name));
      const named = entries.map(async (entry) => {
        const artifact = await readOne(folder === "" ? entry.name : `${folder}/${entry.name}`, entry);
        return [entry.name, artifact] as const;
      });
      return new Map(await Promise.all(named));
    },
  };
}
