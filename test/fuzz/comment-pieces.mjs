import fc from "fast-check";

const PIECES = [
  ...String.raw`/approve /reject /verify waive cancel look abc1234 ? > - * 1. [ ]( ) ]: ![ < <!-- --> <pre> </pre> <a@b.c> \ _ : @ Von: 2025 a é`.split(
    " ",
  ),
  "`",
  "```",
  "~~~",
  "--",
  "\n",
  "\n\n",
  "\r",
  "\t",
  "\0",
  "\ud83d",
  "    ",
];

/** What markdown, mail programs and our commands give meaning to. */
export const commentText = (maxLength, minLength = 0) =>
  fc
    .array(fc.tuple(fc.constantFrom(...PIECES), fc.constantFrom("", " ")), { minLength, maxLength, size: "max" })
    .map((pieces) => pieces.flat().join(""));
