import type { Line } from "./split-lines.ts";

export interface Box {
  /** Of the character between the brackets. */
  offset: number;
  ticked: boolean;
  text: string;
}

export function boxesOf(lines: Line[]): Box[] {
  return lines.flatMap((line, index) => {
    if (line.kind !== "box") return [];
    const inside = line.source.indexOf("[") + 1;
    const wrapped = [line.text];
    for (let next = index + 1; continues(lines[next], line); next++) wrapped.push(lines[next]?.text ?? "");
    return [{ offset: line.offset + inside, ticked: /x/i.test(line.source.charAt(inside)), text: wrapped.join(" ") }];
  });
}

const continues = (line: Line | undefined, box: Line): boolean => line?.kind === "text" && line.indent > box.indent;
