import { isUtf8 } from "node:buffer";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** The web's "decode": UTF-8, unless a byte-order mark says UTF-16. Bytes that do not fit become U+FFFD. */
export const decode = (bytes: Uint8Array): string => legacyHookDecode(bytes);

/** A file that a user wrote, with \n line ends. A cycle's hash is of this text, so a change here drops approvals. */
export const decodeText = (bytes: Uint8Array): string =>
  decode(bytes)
    .replace(/^\uFEFF+/, "")
    .replace(/\r+\n|\r+/g, (ends) => (ends.endsWith("\n") ? "\n" : "\n".repeat(ends.length)));

/** The file is in some other encoding, so only its ASCII came through. */
export const lostCharacters = (bytes: Uint8Array, text: string): boolean => text.includes("\uFFFD") && !isUtf8(bytes);

export const SAVE_AS_UTF8 = "Save it as UTF-8.";
export const NOT_UTF8 = `This file is not UTF-8, so characters outside ASCII are lost. ${SAVE_AS_UTF8}`;
export const NOT_TEXT = "cannot be read: it is binary, UTF-16 with no byte-order mark, or in another encoding.";

/** Text from a terminal may come with its colours. Other escapes stay, since removing one could take lines with it. */
// oxlint-disable-next-line no-control-regex
export const withoutColours = (text: string): string => text.replace(/\u001b\[[\d;]*m/g, "");
