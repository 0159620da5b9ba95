// Draws a pull request's page in a terminal. It knows only the markdown that our own comments use.
import { stripVTControlCharacters, styleText } from "node:util";
import { shown } from "../../test/world/view.ts";

const WIDTH = Math.min(process.stdout.columns ?? 110, 110) - 4;
const CHECKS = { success: ["green", "✔"], failure: ["red", "✘"], pending: ["yellow", "●"], missing: ["dim", "○"] };
const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"' };

const dim = (text) => styleText("dim", text);

function inline(markdown) {
  const prose = (text) =>
    text
      .replace(/(?<!\\)<\/?\w+>|<!--.*?-->|[\u200b\u2060]/g, "")
      .replace(/\\(\W)/g, "$1")
      .replace(/&(#?)(\w+);/g, (_, isNumber, name) => (isNumber ? String.fromCodePoint(name) : ENTITIES[name]));
  return markdown
    .replace(/(?<!\\)\[(.*?)\]\(http.*?\)/g, "$1")
    .replace(/\*\*(.+?)\*\*/g, (_, text) => styleText("bold", text))
    .replace(/(?<!\\)\*(.+?)\*/g, (_, text) => dim(text))
    .split(/`(.+?)`/)
    .map((part, index) => (index % 2 === 1 ? styleText("magenta", part) : prose(part)))
    .join("");
}

function wrap(line, indent = "") {
  const lines = [];
  for (const word of line.split(" ")) {
    const longer = lines.length > 0 && `${lines.at(-1)} ${word}`;
    if (longer !== false && stripVTControlCharacters(longer).length <= WIDTH) lines[lines.length - 1] = longer;
    else lines.push(lines.length > 0 ? indent + word : word);
  }
  return lines;
}

/** A table is too wide for a terminal, so a row becomes a line, with its last cell below it. */
function table([header, , ...rows]) {
  const cellsOf = (row) =>
    row
      .split(/(?<!\\)\|/)
      .slice(1, -1)
      .map((cell) => inline(cell.trim()));
  const names = cellsOf(header);
  return rows.map(cellsOf).flatMap((cells) => {
    const [first, ...middle] = cells.slice(0, -1);
    const labelled = () =>
      cells
        .slice(0, -1)
        .map((cell, index) => `${dim(names[index])} ${cell}`)
        .join("  ");
    const line = names[0] === "" ? `${first} ${middle.join(": ")}` : `   ${labelled()}`;
    return [...wrap(line, "   "), ...wrap(`   ${cells.at(-1)}`, "   ")];
  });
}

function block(text) {
  const lines = text.split("\n");
  if (text.startsWith("|")) return table(lines);
  if (/^(```|~~~)/.test(text)) return lines.slice(1, -1).map((line) => `   ${dim(line)}`);
  if (text === "---") return [];
  const styled = (line) =>
    line
      .replace(/^#+ (.*)/, "**$1**")
      .replace("<summary>", "▾ ")
      .replace(/^- \[ \]/, "☐")
      .replace(/^- \[x\]/, "☑");
  return lines
    .map((line) => inline(styled(line)))
    .filter(Boolean)
    .flatMap((line) => wrap(line));
}

function render(markdown) {
  // The table of commands is folded away on GitHub too.
  const open = markdown.replace(/<details>\s*<summary>Commands[^]*?<\/details>/, "");
  const blocks = open
    .trim()
    .split(/\n{2,}/)
    .map(block)
    .filter((lines) => lines.length > 0);
  return blocks.flatMap((lines, index) => (index === 0 ? lines : ["", ...lines]));
}

export function printBox(title, text, { raw = false } = {}) {
  const lines = raw ? text.trim().split("\n") : render(text);
  console.log(`\n  ${dim("╭─")} ${styleText("bold", title)}`);
  for (const line of lines) console.log(`  ${dim("│")} ${line}`.trimEnd());
  console.log(`  ${dim("╰─")}`);
}

/** `seen` is the harness's view of the page. `checklist` names one to show as well. */
export function printPage(seen, checklist) {
  printBox("Summary comment", seen.summary);
  if (checklist) {
    const comment = seen.checklist(checklist);
    printBox(`Review comment on ${comment.path}`, shown(comment));
  }
  const [colour, mark] = CHECKS[seen.check];
  console.log(`\n  ${styleText([colour, "bold"], `${mark} verify-cycles: ${seen.check}`)}`);
  for (const line of wrap(seen.description)) console.log(`    ${line}`);
  console.log(`    ${dim("Labels:")} ${seen.labels.join(", ")}`);
}
