import type { Line } from "./split-lines.ts";

/** A box's offset is that of the character between its brackets. */
export function boxesOf(lines: Line[]): { offset: number; ticked: boolean; text: string }[] {
  return lines.flatMap((line, index) => {
    if (line.kind !== "box") return [];
    const inside = line.source.indexOf("[") + 1;
    const wrapped = [line.text];
    for (let next = index + 1; continues(lines[next], line); next++) wrapped.push(lines[next]?.text ?? "");
    return [{ offset: line.offset + inside, ticked: /x/i.test(line.source.charAt(inside)), text: wrapped.join(" ") }];
  });
}

const continues = (line: Line | undefined, box: Line): boolean => line?.kind === "text" && line.indent > box.indent;
