import { isNode, LineCounter, parseDocument } from "yaml";

export { isMap, isScalar, isSeq } from "yaml";

export type Yaml = ReturnType<typeof readYaml>;

const QUOTE = "Put a value in quotes if it starts with *, @, ! or a backtick, or holds a colon and a space.";
const REMEDIES: Record<string, string> = {
  DUPLICATE_KEY: "Keep one of the two.",
  TAB_AS_INDENT: "Indent with spaces.",
  MULTIPLE_DOCS: 'Remove the "---" line.',
};

export function readYaml(text: string, schema: "core" | "failsafe") {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { schema, lineCounter, prettyErrors: false, logLevel: "error" });
  const lineAt = (offset: number) => Math.max(1, lineCounter.linePos(offset).line);
  const lineOf = (node: unknown) => lineAt((isNode(node) && node.range?.[0]) || 0);

  // An unquoted `!docs/**` is only a warning to YAML, which drops it as an unknown tag.
  const errors = [...document.errors, ...document.warnings].map(({ code, message, pos }) => ({
    line: lineAt(pos[0]),
    message: `${message.split(/[;\n]/)[0]}. ${(text.startsWith("```", pos[0]) ? "Remove the code fence." : REMEDIES[code]) ?? `Check the indentation and brackets. ${QUOTE}`}`,
  }));
  try {
    if (errors.length === 0) document.toJS();
  } catch {
    // To YAML an unquoted `*.css` is a reference to something defined earlier.
    const alias = text.search(/(?<=[\s[,])\*\S/);
    errors.push({ line: lineAt(Math.max(0, alias)), message: `A value that starts with * cannot be read. ${QUOTE}` });
  }
  return { document, lineOf, errors };
}
