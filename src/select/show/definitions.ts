// What a line of code defines, and what encloses it. This goes by the shapes that most languages share, and parses none.

const MAX_LOOK_BACK = 2000;
const MAX_LINE_CHARS = 300;

const MODIFIERS = String.raw`(?:(?:export|default|declare|public|protected|private|internal|pub(?:\(\w+\))?|static|final|abstract|sealed|open|override|data|async|suspend|inline|unsafe|extern|const|local|typedef|enum) )*`;
const shape = (source: string) => new RegExp(source.replace("MODIFIERS", MODIFIERS));

/** The first that fits decides. */
const SHAPES: [kind: Definition["kind"], RegExp][] = [
  ["function", /^\s*#\s*define\s+(\w+)/],
  ["function", /^\s*(?:function|macro|A[CU]_DEFUN)\s?\(\[?(\w+)/],
  [
    "function",
    shape(String.raw`^\s*MODIFIERS(?:function\*?|defp?|fn|func|fun|sub|proc) (?:\(.*?\) |<.*?> )?(?:\w+\.)*(\w+)`),
  ],
  ["function", shape(String.raw`^MODIFIERS(?:const|let) (\w+)(?::[^=]*)? = (?:async )?(?:\(|function\b|\w+ =>)`)],
  ["type", /^typedef .*\(\s?\*\s?(\w+)\)/],
  [
    "type",
    shape(
      String.raw`^\s*MODIFIERS(?:class|struct|enum|union|interface|trait|protocol|record|object|module|type) (\w+)(?:\s*(?:[{(<:=[]|$)| (?:extends|implements|struct|interface|func)\b)`,
    ),
  ],
  ["value", shape(String.raw`^(?:|\s+(?=export |pub |public |const val ))MODIFIERS(?:const|let|var|val) (\w+)`)],
  ["value", /^(?:variable|output) "(\w+)"/],
  ["value", /^(\w+)(?:: [^=]+)?\s*[:?+]?=(?!=)/],
  ["function", /^\s+(?:public|protected|private|internal) [^=(]*?(\w+)\s?\(/],
  // As in C and in shell, at the margin. A call there ends with a semicolon, and has no type before it.
  [
    "function",
    /^(?!(?:return|if|else|elif|elseif|for|foreach|while|import|export|from)\b)(?:\w+[ *&]+)+(?:\w+::)*(\w+)\(/,
  ],
  ["function", /^(\w+)\s?\((?:\)\s*\{|(?:void|\w+[ *]+\w+[^"']*)[,)])$/],
  // A method with no keyword.
  [
    "function",
    /^\s+(?:(?:static|async|get|set) )*(?!(?:if|for|while|switch|catch|with|function)\b)(\w+)\([^()"'`]*\)(?:: [^=]+)? \{$/,
  ],
];

export interface Definition {
  name: string;
  kind: "function" | "type" | "value";
  /** Its first line, counted from 0. */
  at: number;
}

export function definitionAt(lines: string[], at: number): Definition | undefined {
  const line = (lines[at] ?? "").slice(0, MAX_LINE_CHARS).trimEnd();
  for (const [kind, pattern] of SHAPES) {
    const name = pattern.exec(line)?.[1];
    if (name) return { name, kind, at };
  }
  return undefined;
}

/** Many unrelated things are called `apply` or `post`. */
export const isPlainWord = (name: string): boolean => /^[a-z]+$/.test(name);

export const indentOf = (line: string): number => line.search(/\S/);

/** Comments, labels and C's `#if` keep to no indentation, and a bracket that opens a line goes on from an earlier one. */
const tellsNothing = (line: string) => /^\s*(?:$|[{)]|\/[/*]|\*[\s/]|#(?!\s*define))|^\w+:\s*$/.test(line);

/** The definitions around a line that is indented so far and comes at `start`, innermost first. */
export function definitionsAround(lines: string[], start: number, depth: number, reach = MAX_LOOK_BACK): Definition[] {
  const found: Definition[] = [];
  let indent = depth;
  let isContinued = true;
  for (let at = start - 1; indent > 0 && at >= Math.max(0, start - reach); at--) {
    const line = lines[at] ?? "";
    // A macro ends with its last backslash, wherever it stands.
    isContinued &&= line.endsWith("\\");
    const isMacro = /^\s*#/.test(line);
    if (isMacro && !isContinued) continue;
    if (!isMacro && (indentOf(line) >= indent || tellsNothing(line))) continue;
    indent = isMacro ? 0 : indentOf(line);
    const definition = definitionAt(lines, at);
    if (definition) found.push(definition);
  }
  return found;
}

/** The line after a definition's last, if it has no more than `most`. */
export function endOf(lines: string[], { at }: Definition, most: number): number | undefined {
  const indent = indentOf(lines[at] ?? "");
  let end = at + 1;
  for (let next = end; next < lines.length && end - at <= most; next++) {
    const line = lines[next] ?? "";
    if (tellsNothing(line)) continue;
    if (indentOf(line) <= indent) return /^\s*(?:[}\]]|end)/.test(line) ? next + 1 : end;
    end = next + 1;
  }
  return end - at <= most ? end : undefined;
}
