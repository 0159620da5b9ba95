// A symbol before the name, such as an emoji, is decoration.
const FIELD =
  /^(?:[\p{So}\p{Cf}\uFE0F]{1,8}\s*)?(?<open>[*_`]{0,3})(?<name>\p{L}[\p{L}\d /()'-]{0,60}?)(?<close>[*_`]{0,3})\s{0,8}[:：](?<rest>.*)$/su;

/** Reads `Name: x`, `**Name**: x`, `**Name:** x` or `**Name: x**` from a line's text. The value is byte for byte. */
export function readField(text: string): { name: string; value: string } | null {
  const { open = "", name, close, rest = "" } = FIELD.exec(text)?.groups ?? {};
  if (name === undefined) return null;
  const field = (value: string) => ({ name: name.trim(), value: value.trim() });
  if (!open || close) return field(rest);
  const mark = open.split("").reverse().join("");
  const inside = rest.trimStart();
  if (rest.startsWith(mark) || inside.startsWith(`${mark} `)) return field(inside.slice(mark.length));
  return field(rest.endsWith(mark) ? rest.slice(0, -mark.length) : rest);
}

/** The text without one pair of backticks around all of it. */
export function withoutBackticks(text: string): string {
  const ticks = /^`{1,3}/.exec(text)?.[0];
  if (!ticks) return text;
  const end = text.indexOf(ticks, ticks.length);
  const whole = end !== -1 && /^\.?$/.test(text.slice(end + ticks.length));
  return whole ? text.slice(ticks.length, end).trim() : text;
}

/** A word or a name without the bold, italics, backticks or quotes around it. */
export const withoutMarks = (text: string): string => /^([*_`]{1,3}|["'])(.+)\1\.?$/s.exec(text)?.[2]?.trim() ?? text;
