import { signal } from "@preact/signals";
import type { Card } from "../../board.ts";

export const filter = signal("");

export function matches({ kind, number, title, author, headline, cycles }: Card): boolean {
  const names = cycles.flatMap(({ id, title, state }) => (state === "skipped" ? [] : [id, title]));
  const text = [`#${number}`, title, kind === "loop" ? "loop" : author, headline, ...names].join(" ").toLowerCase();
  const words = filter.value.toLowerCase().split(/\s+/);
  return words.every((word) => text.includes(word));
}
