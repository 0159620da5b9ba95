const STATUS = { A: "added", D: "removed", M: "modified", R: "renamed", T: "changed" };
const PATCH_BYTES = 500_000;
const PATCH_LINES = 20_000;

const known = new Map();

/** git's own diff of two commits, as GitHub lists files. */
export function diff(objects, from, to) {
  const key = `${objects.get(from).tree}..${objects.get(to).tree}`;
  if (!known.has(key)) known.set(key, parse(objects.git("diff-tree", "-r", "-M", "-z", "--raw", "-p", from, to)));
  return known.get(key);
}

function parse(output) {
  if (output === "") return [];
  const divide = output.indexOf("\0\0");
  const fields = output.slice(0, divide).split("\0").values();
  const sections = output
    .slice(divide + 2, -1)
    .split("\ndiff --git ")
    .values();
  const files = [];
  for (const record of fields) {
    const [, , before, after, [letter]] = record.split(" ");
    const previous = letter === "R" ? fields.next().value : undefined;
    // git shows a file that became a link as a removal and an addition.
    if (letter === "T") sections.next();
    files.push({
      filename: fields.next().value,
      previous_filename: previous,
      status: STATUS[letter],
      sha: letter === "D" ? before : after,
      ...readPatch(sections.next().value),
    });
  }
  return files;
}

function readPatch(section) {
  const start = section.indexOf("\n@@ ");
  const patch = start < 0 ? "" : section.slice(start + 1);
  const lines = patch.split("\n");
  const [additions, deletions] = ["+", "-"].map((sign) => lines.filter((line) => line.startsWith(sign)).length);
  const isShown = patch !== "" && Buffer.byteLength(patch) <= PATCH_BYTES && lines.length <= PATCH_LINES;
  return { additions, deletions, changes: additions + deletions, patch: isShown ? patch : undefined };
}
