/** A shorter hunk costs less to repeat than to refer to. */
const MIN_FOLDED_CHARS = 200;

/** Fills the parts of a change, one for each request, until there are too many. */
export class Parts {
  readonly #room: number;
  readonly #most: number;
  readonly #closed: string[] = [];
  #open = "";
  /** The hunks in the open part, each with the heading of its file. */
  #seen = new Map<string, string>();

  constructor(room: number, most: number) {
    this.#room = room;
    this.#most = most;
  }

  get overflowed(): boolean {
    return this.#closed.length >= this.#most;
  }

  get texts(): string[] {
    return [...this.#closed, this.#open];
  }

  add(heading: string, hunks: string[]): void {
    let title = `=== ${heading}\n`;
    if (hunks.length === 0) this.#write(title, title);
    for (const hunk of hunks) {
      for (const piece of cut(hunk, Math.floor(this.#room / 4))) {
        if (this.overflowed) return;
        const first = this.#seen.get(piece);
        const text = first === undefined ? piece : `# The same lines as under "${first}".`;
        this.#write(`${title}${text}\n`, `${title || `=== ${heading} (continued)\n`}${piece}\n`);
        if (piece.length >= MIN_FOLDED_CHARS && !this.#seen.has(piece)) this.#seen.set(piece, heading);
        title = "";
      }
    }
  }

  /** Each request stands alone, so text that opens a new part may not refer to what came before. */
  #write(text: string, standingAlone: string): void {
    if (this.#open === "" || this.#open.length + text.length <= this.#room) {
      this.#open += text;
      return;
    }
    this.#closed.push(this.#open);
    this.#open = standingAlone;
    this.#seen.clear();
  }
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
