// The gate speaks in plain sentences whose only markup is `backticks`. Each place that shows one escapes the rest.

export function clip(text: string, max: number): string {
  if (text.length <= max) return text;
  return `${text.slice(0, Math.max(0, max - 1)).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** Someone else's words, made fit to stand inside one of our sentences. */
export const plain = (text: string, max = 200): string =>
  clip(
    text
      .replace(/[\s\p{Cc}]+/gu, " ")
      .replaceAll("`", "'")
      .trim(),
    max,
  );

export const code = (text: string): string => `\`${plain(text)}\``;

/** "a, b and c", with a count in place of a long tail. */
export function listed(items: string[], word = "and", most = 3): string {
  const shown = items.length > most ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} ${word} ${shown.at(-1)}` : (shown[0] ?? "");
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;
