import { COLUMNS } from "../../gate/pull/pull.ts";
import type { Line } from "../../render/terminal.ts";
import { type Board, type Card, COLUMN_NAMES, describeWait } from "./board.ts";

const COLOURS = { todo: "red", doing: "bold", check: "yellow", done: "green" } as const;

function cardLines(card: Card, width: number): Line[] {
  const { kind, number, title, author, draft, iteration, msInCheck, headline, problem } = card;
  const facts = [
    kind === "pull" && author,
    draft && "draft",
    iteration !== null && `iteration ${iteration}`,
    msInCheck !== null && `${describeWait(msInCheck)} in Check`,
  ].filter(Boolean);
  const indent = " ".repeat(width + 4);
  const lines: Line[] = [
    [`  ${`#${number}`.padEnd(width)}  ${kind === "loop" ? "[loop] " : ""}${title}`],
    [indent + headline],
  ];
  if (problem) lines.push([`${indent}${problem} ${card.action}`, "yellow"]);
  if (facts.length > 0) lines.push([indent + facts.join(" · "), "dim"]);
  return lines;
}

export function boardLines({ repository, columns, warnings }: Board): Line[] {
  const numbers = Object.values(columns).flatMap((cards) => cards.map(({ number }) => `#${number}`.length));
  const width = Math.max(0, ...numbers);
  return [
    [repository, "bold"],
    ...COLUMNS.flatMap((column): Line[] => [
      [""],
      [`${COLUMN_NAMES[column]} (${columns[column].length})`, COLOURS[column]],
      ...columns[column].flatMap((card) => cardLines(card, width)),
    ]),
    ...warnings.map((warning): Line => [`Warning: ${warning}`, "yellow"]),
  ];
}
