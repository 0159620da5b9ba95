import type { Nodes } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";

export interface Command {
  kind: "approve" | "reject" | "verify" | "waive" | "override" | "allow";
  /** The rest of its line. */
  words: string;
  /** The lines below it, up to the next command. */
  note: string;
}

const COMMAND =
  /^ {0,3}\/(?:verify[ \t]+(approve|reject|waive|override|allow)|(approve|reject|verify))(?![\w/-])[:,.!]?(.*)$/gim;

/** Where a mailed reply stops being its sender's words. */
const MAIL_HISTORY =
  /^(?:On .{5,200}\s.{0,200}wrote:|-{2,} ?(?:Original|Forwarded) Message ?-{2,}|From: .+\n(?:Sent|Date|To): .+)\s*$/im;

/** What is somebody else's word, an example, or not shown at all. */
const QUOTING = new Set(["blockquote", "code", "inlineCode", "html", "definition", "link", "image", "imageReference"]);
const MOST_COMMANDS = 10;

function quotedRanges(text: string): [number, number][] {
  // Markdown ends an HTML block at a blank line; a browser does not.
  const ranges = [...text.matchAll(/<!--[\s\S]*?-->|<(blockquote|pre|code)\b[\s\S]*?<\/\1>/gi)].map(
    (match): [number, number] => [match.index, match.index + match[0].length],
  );
  const nodes: Nodes[] = [fromMarkdown(text)];
  for (const node of nodes) {
    if (QUOTING.has(node.type)) ranges.push([node.position?.start.offset ?? 0, node.position?.end.offset ?? 0]);
    else if ("children" in node) nodes.push(...node.children);
  }
  return ranges;
}

/** The commands that a comment's author gives: at the start of a line, and not merely quoted. */
export function parseCommands(body: string): Command[] {
  if (!/\/(approve|reject|verify)/i.test(body)) return [];
  const [text = ""] = body.replace(/\r\n?/g, "\n").split(MAIL_HISTORY);
  const candidates = [...text.matchAll(COMMAND)];
  const quoted = candidates.some(({ index }) => index > 0) ? quotedRanges(text) : [];
  const found = candidates.filter((match) => {
    const slash = match.index + match[0].indexOf("/");
    return !quoted.some(([start, end]) => slash >= start && slash < end);
  });
  return found
    .map((match, position) => ({
      kind: (match[1] ?? match[2] ?? "").toLowerCase() as Command["kind"],
      words: (match[3] ?? "").trim(),
      note: text.slice(match.index + match[0].length, found[position + 1]?.index).trim(),
    }))
    .filter((command, position, all) => position < MOST_COMMANDS || command === all.find((c) => c.kind === "reject"));
}
