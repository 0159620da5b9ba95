/** Text as editors save it: UTF-8 or UTF-16, with or without a byte-order mark, or Windows-1252. Lines end in \n. */
export function decodeText(bytes: Uint8Array): string {
  return decode(bytes)
    .replace(/^\uFEFF+/, "")
    .replace(/\r+\n|\r+/g, (ends) => (ends.endsWith("\n") ? "\n" : "\n".repeat(ends.length)));
}

function decode(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return new TextDecoder("utf-16le").decode(bytes);
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    const lenient = new TextDecoder().decode(bytes);
    // One damaged byte in a file that is otherwise UTF-8 must not garble the rest.
    return /[\u0080-\uFFFC]/.test(lenient) ? lenient : new TextDecoder("windows-1252").decode(bytes);
  }
}

/** Text from a terminal may come with its colours. Other escapes stay, since removing one could take lines with it. */
// oxlint-disable-next-line no-control-regex
export const withoutColours = (text: string): string => text.replace(/\u001b\[[\d;]*m/g, "");
