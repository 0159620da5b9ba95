import { safeText } from "../../base/terminal-text.ts";
import { clip } from "../../base/text.ts";
import type { Reported } from "./evidence.ts";
import { type FailedCase, readJunit } from "./junit.ts";
import { locator } from "./locate.ts";
import { boundedReader, watchFiles } from "./written-files.ts";

const MOST_REPORTS = 5000;
const MOST_BYTES = 32 * 2 ** 20;
const MOST_FAILURES = 50;
const MOST_MESSAGE = 500;

/** Go's writers and nextest put one of these where the message should be. */
const SAYS_NOTHING = /^(?:failed|failure|error|test failure)?$|^thread '.*' .*panicked at \S+$/i;
const STACK = /^\s*(?:at \S|❯ |stack backtrace:|note: run with)/;
const AROUND = /^\s*(?:=== [A-Z]+ |--- FAIL: |thread '.*' .*panicked at \S+$|$)/;

function messageOf({ message, text }: FailedCase): string {
  const lines = safeText(SAYS_NOTHING.test(message.trim()) ? text : message).split("\n");
  const stack = lines.findIndex((line) => STACK.test(line));
  const said = lines.slice(0, stack < 1 ? undefined : stack).filter((line) => !AROUND.test(line));
  return clip(said.join("\n").trim(), MOST_MESSAGE);
}

/** Jest gives the whole name twice, and Vitest's class is the file, which is shown beside the name. */
const nameOf = ({ name, classname }: FailedCase, file: string | null): string =>
  clip(
    safeText(name.includes(classname) || `/${file}`.endsWith(`/${classname}`) ? name : `${classname} › ${name}`)
      .replace(/\s+/g, " ")
      .trim(),
    200,
  );

/** Go also fails the test that holds a subtest which fails. */
const isParent = (one: FailedCase, all: FailedCase[]): boolean =>
  messageOf(one) === "" &&
  all.some(({ name, classname }) => classname === one.classname && name.startsWith(`${one.name}/`));

function decode(bytes: Buffer): string {
  const isWide = bytes[0] === 0xff && bytes[1] === 0xfe;
  return new TextDecoder(isWide ? "utf-16le" : "utf-8").decode(bytes);
}

/** Call it before the commands start, and what it returns once they have ended. */
export function watchReports(root: string, globs: string[]): () => Promise<Reported> {
  const written = watchFiles(root, "Report", globs, MOST_REPORTS);
  return async () => {
    const { paths, notes } = written();
    const read = boundedReader(root, MOST_BYTES);
    const first: FailedCase[] = [];
    let more = 0;
    const keep = (failed: FailedCase) => (first.length < MOST_FAILURES ? first.push(failed) : more++);
    for (const file of paths) {
      const bytes = read(file);
      if (!Buffer.isBuffer(bytes)) notes.push(bytes);
      else if (!readJunit(decode(bytes), keep)) notes.push({ kind: "damaged", file });
    }
    const cases = first.filter((one) => !isParent(one, first));
    if (cases.length === 0) return { failures: [], failureCount: 0, notes };
    const locate = await locator(root);
    const failures = cases.map((one) => {
      const place = locate(one);
      return { name: nameOf(one, place.file), ...place, message: messageOf(one) };
    });
    return { failures, failureCount: failures.length + more, notes };
  };
}
