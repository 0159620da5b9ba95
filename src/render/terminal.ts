import { safeLine } from "../base/terminal-text.ts";

const COLOURS = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33 };

/** A line of output. Its text is made safe when it is printed. */
export type Line = [text: string, colour?: keyof typeof COLOURS];

export function renderLines(lines: Line[], coloured: boolean): string {
  const paint = ([text, colour]: Line) => {
    const safe = text.split("\t").map(safeLine).join("\t");
    return coloured && colour ? `\x1b[${COLOURS[colour]}m${safe}\x1b[0m\n` : `${safe}\n`;
  };
  return lines.map(paint).join("");
}
