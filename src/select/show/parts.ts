/** A shorter hunk costs less to repeat than to refer to. */
const MIN_FOLDED_CHARS = 200;

export interface Space {
  /** Characters in one part. */
  room: number;
  maxRequests: number;
}

/** Fills the parts of a change, one for each request, until there are too many. */
export function startParts({ room, maxRequests }: Space) {
  const closed: string[] = [];
  let open = "";
  /** The hunks in the open part, each with the heading of its file. */
  const seen = new Map<string, string>();
  const overflowed = () => closed.length >= maxRequests;

  /** Each request stands alone, so text that opens a new part may not refer to what came before. */
  function write(text: string, standingAlone: string): void {
    if (open === "" || open.length + text.length <= room) {
      open += text;
      return;
    }
    closed.push(open);
    open = standingAlone;
    seen.clear();
  }

  function add(heading: string, hunks: string[]): void {
    let title = `=== ${heading}\n`;
    if (hunks.length === 0) write(title, title);
    for (const hunk of hunks) {
      for (const piece of cut(hunk, Math.floor(room / 4))) {
        if (overflowed()) return;
        const first = seen.get(piece);
        const text = first === undefined ? piece : `# The same lines as under "${first}".`;
        write(`${title}${text}\n`, `${title || `=== ${heading} (continued)\n`}${piece}\n`);
        if (piece.length >= MIN_FOLDED_CHARS && !seen.has(piece)) seen.set(piece, heading);
        title = "";
      }
    }
  }
  return { add, overflowed, texts: () => [...closed, open] };
}

/** Cuts between lines where it can. The rest of a cut line keeps its sign, so that it cannot pose as anything else. */
function* cut(hunk: string, size: number): Generator<string> {
  let at = 0;
  let carried = "";
  while (hunk.length - at > size) {
    const window = hunk.slice(at, at + size);
    const lineEnd = window.lastIndexOf("\n");
    const piece = lineEnd > 0 ? window.slice(0, lineEnd) : window.replace(/[\w\p{Cs}]{1,80}$/u, "");
    yield carried + piece;
    carried = lineEnd > 0 ? "" : carried || `${piece[0]}…`;
    at += lineEnd > 0 ? lineEnd + 1 : piece.length;
  }
  yield carried + hunk.slice(at);
}
