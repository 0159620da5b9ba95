// The lines of a command's output that are about its failure. It holds a few lines at a time, however much is written.

import { safeText } from "../../base/terminal-text.ts";
import { clip } from "../../base/text.ts";

export const MOST_LINES = 40;
export const MOST_CHARACTERS = 2500;
const LONGEST_LINE = 240;
/** The rest is for the end of the output, since a mark may be only something that a passing test logged. */
const MARKED = { lines: 28, characters: 1700 };
const MOST_BEFORE = 8;
/** Past this much output, a chunk without a mark is not read line by line, which would slow the command down. */
const SKIM_AFTER = 2 ** 20;
// oxlint-disable-next-line no-control-regex
const COLOURS = /\x1b\[[\d;]{0,20}m/g;
const GAP = "…";

/** A line that tells of a failure, and how many lines before and after it tell the rest. */
const MARKS: [RegExp, number, number][] = [
  // Go
  [/^--- FAIL: /, MOST_BEFORE, 6],
  [/^panic: /, 0, 8],
  // pytest and Python
  [/^_{3,} \S.* _{3,}$|^E {2,}|^> {2,}\S|^\S+\.py:\d+: \w+$|^(?:FAILED|ERROR) \S/, 0, 0],
  [/^Traceback \(most recent call last\)/, 0, 10],
  // Jest, Vitest and Node
  [/^ *● (?!Console)|^ FAIL {2}|^ *not ok \d|^✖ failing tests/, 0, 12],
  // cargo
  [/^thread '.*panicked at /, 0, 3],
  [/^error(?:\[E\d+\])?: /, 0, 6],
  // tsc, C compilers and Maven
  [/\berror TS\d+: |^\S+:\d+: (?:fatal )?error: /, 0, 2],
  [/^\[ERROR\] \S/, 0, 0],
  // make
  [/^g?make(?:\[\d+\])?: \*\*\* /, MOST_BEFORE, 0],
];
const ANY_MARK = new RegExp(MARKS.map(([mark]) => mark.source).join("|"), "m");
/** What came before such a line is not about a failure. */
const PASSED = /^(?:--- (?:PASS|SKIP): |ok\s|PASS\b|\?\s.*\[no test files\]|\s*[✓✔√] |test .* \.\.\. ok$)|\sPASSED\b/;
const NOISE =
  /^\s*(?:$|=== (?:RUN|PAUSE|CONT|NAME) |--- (?:PASS|SKIP): |at .*(?:node_modules|node:internal|\/rustc\/))/;

interface Line {
  /** Among those that are not noise. */
  place: number;
  text: string;
}

const sizeOf = (lines: Line[]) => lines.reduce((sum, { text }) => sum + text.length + GAP.length + 2, 0);

export class Excerpt {
  #partial = "";
  #lines = 0;
  #characters = 0;
  #place = 0;
  #marked: Line[] = [];
  #last: Line[] = [];
  /** How many of the last lines may belong to a mark that is yet to come, and of the next to one that came. */
  #before = 0;
  #after = 0;
  #isFull = false;

  add(text: string): void {
    this.#characters += text.length;
    const lines = this.#skim(this.#partial + text).split("\n");
    this.#partial = (lines.pop() ?? "").slice(0, 4 * LONGEST_LINE);
    for (const line of lines) this.#take(line);
  }

  #skim(text: string): string {
    if (this.#characters < SKIM_AFTER) return text;
    if (!this.#isFull && (this.#after > 0 || ANY_MARK.test(text.replace(COLOURS, "")))) return text;
    let start = text.length;
    for (let lines = 0; lines <= MOST_LINES && start > 0; lines++) start = text.lastIndexOf("\n", start - 1);
    if (start <= 0) return text;
    [this.#last, this.#before] = [[], 0];
    this.#place++;
    return text.slice(start + 1);
  }

  #take(written: string): void {
    this.#lines++;
    const start = written.slice(0, 4 * LONGEST_LINE).trimEnd();
    const text = clip(/\p{Cc}/u.test(start) ? (safeText(start).split("\n").at(-1) ?? "") : start, LONGEST_LINE);
    if (PASSED.test(text)) [this.#before, this.#after] = [0, 0];
    if (PASSED.test(text) || NOISE.test(text)) {
      if (text.startsWith("=== RUN")) this.#after = 0;
      return;
    }
    const line = { place: this.#place++, text };
    if (this.#last.push(line) > MOST_LINES) this.#last.shift();
    const mark = ANY_MARK.test(text) ? MARKS.find(([mark]) => mark.test(text)) : undefined;
    if (!mark && this.#after === 0) {
      this.#before++;
      return;
    }
    this.#mark(this.#last.slice(-1 - Math.min(mark?.[1] ?? 0, this.#before)));
    [this.#before, this.#after] = [0, Math.max(this.#after - 1, mark?.[2] ?? 0)];
  }

  #mark(lines: Line[]): void {
    for (const line of lines) {
      this.#isFull ||= this.#marked.length >= MARKED.lines || sizeOf([...this.#marked, line]) > MARKED.characters;
      if (!this.#isFull) this.#marked.push(line);
    }
  }

  /** Undefined if the output is short enough to show whole, or if nothing in it is known to tell of a failure. */
  end(): string | undefined {
    if (this.#partial) this.add("\n");
    if (this.#marked.length === 0 || (this.#lines <= MOST_LINES && this.#characters <= MOST_CHARACTERS))
      return undefined;
    const ending = this.#last.filter(({ place }) => place > (this.#marked.at(-1)?.place ?? 0));
    const shown = () => [...this.#marked, ...ending];
    while (ending.length > MOST_LINES - MARKED.lines || sizeOf(shown()) > MOST_CHARACTERS) ending.shift();
    return shown()
      .flatMap(({ place, text }, n, all) => (n > 0 && all[n - 1]?.place !== place - 1 ? [GAP, text] : text))
      .join("\n");
  }
}
