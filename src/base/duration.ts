export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNITS: [RegExp, number][] = [
  [/^(s|secs?|seconds?)$/, SECOND],
  [/^(m|mins?|minutes?)$/, MINUTE],
  [/^(h|hrs?|hours?)$/, HOUR],
  [/^(d|days?)$/, DAY],
  [/^(w|weeks?)$/, 7 * DAY],
];

/** Milliseconds in `90s`, `20 min` or `1h 30m`; null for anything else. A bare number has no agreed unit. */
export function parseDuration(text: string): number | null {
  let total = 0;
  const rest = text.toLowerCase().replace(/(\d+(?:\.\d+)?)\s*([a-z]+)/g, (_, count: string, unit: string) => {
    total += Number(count) * (UNITS.find(([names]) => names.test(unit))?.[1] ?? Number.NaN);
    return "";
  });
  return total > 0 && /^\s*\.?$/.test(rest) ? total : null;
}

export function describeDuration(ms: number): string {
  const round = (unit: number) => Math.round((ms / unit) * 10) / 10;
  if (ms < 2 * MINUTE && ms !== MINUTE) return `${round(SECOND)} s`;
  if (ms < 2 * HOUR) return `${round(MINUTE)} min`;
  return ms < 2 * DAY ? `${round(HOUR)} h` : `${round(DAY)} days`;
}
