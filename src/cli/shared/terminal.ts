import { type Line, renderLines } from "../../render/terminal.ts";

const ERASE_LINE = "\r\x1b[K";

/** One stream that a person may be watching. */
export function openTerminal(stream: NodeJS.WriteStream) {
  const live = stream.isTTY && process.env.TERM !== "dumb";
  const coloured = live && stream.hasColors();
  let inLine = false;

  return {
    print(lines: Line[]): void {
      // A command's last line may have no end, and ours must start their own.
      stream.write((inLine ? "\n" : "") + renderLines(lines, coloured));
      inLine = false;
    },

    /** A command's output, as it is. Settles when the reader has taken it, or has gone. */
    pass(text: string): Promise<void> {
      inLine = !text.endsWith("\n");
      return new Promise((resolve) => stream.write(text, () => resolve()));
    },

    /** Shows that slow work is going on, until the function that it returns is called. */
    progress(label: string): () => void {
      if (!live) return () => {};
      const started = performance.now();
      const show = () => stream.write(`${ERASE_LINE}${label}… ${Math.floor((performance.now() - started) / 1000)} s`);
      const timer = setInterval(show, 250).unref();
      let stopped = false;
      return () => {
        if (!stopped) stream.write(ERASE_LINE);
        stopped = true;
        clearInterval(timer);
      };
    },
  };
}
