import { DAY, parseDuration } from "../../base/duration.ts";
import { withoutBackticks, withoutMarks } from "../../base/markdown/fields.ts";

/** A login, or a team as `org/team`. */
export const APPROVER = /^@?[\w-]+(?:\/[\w.-]+)?$/;

export const isPlaceholder = (value: string): boolean => /^(?:<[^<>]*>|todo|tbd|\.\.\.|…)$/i.test(withoutMarks(value));

/** The command to run, or why there is none. */
export function readCommand(value: string, label = "Run"): { command: string } | { fault: string } {
  const typed = withoutBackticks(value);
  const lines = typed.split("\n").filter((line) => !/^\s*(?:#|$)/.test(line));
  // The shell would exit 0 on a comment alone.
  if (lines.length === 0) return { fault: `"${label}:" has no command. Write one after it, or remove the line.` };
  if (isPlaceholder(typed) || /^(?:none|n\/a|manual(?:ly)?|\(none\)|-)$/i.test(typed) || holdsPlaceholder(typed)) {
    return { fault: `"${label}:" holds a placeholder. Write the real command, or remove the line.` };
  }
  if (/^(?:```|`[^`]*`[\s,;])/.test(typed)) {
    return {
      fault: `"${label}:" has text outside its backticks. Keep only the command, with one "${label}:" for each.`,
    };
  }
  return { command: lines.every((line) => line.startsWith("$ ")) ? typed.replace(/^\$ /gm, "") : typed };
}

/** `npm run <script>`. A command cannot end in a `>` that is not quoted. */
const holdsPlaceholder = (command: string): boolean => /\s<\w[\w -]{0,80}>$/.test(command);

export const withoutRemark = (value: string): string => value.replace(/\s#\s.*/s, "");

/** A check's name may hold commas, so only backticks or lines set one apart from the next. A star is part of it. */
export function readChecks(value: string): string[] {
  const quoted = /^`[^`]+`(?:(?:,| and|, and) `[^`]+`)+\.?$/.test(value);
  const names = quoted ? value.split("`").filter((_, n) => n % 2 === 1) : value.split("\n");
  const isPattern = (name: string) => name.includes("*") && !/^\*\*[^*].*\*\*$/.test(name);
  const unquoted = (name: string) => name.replace(/^(["'`])(.*)\1$/, "$2").replaceAll("\\*", "*");
  return names.map((name) => (isPattern(name) ? unquoted(name.trim()) : withoutMarks(name))).filter(Boolean);
}

export function readGlobs(value: string): string[] {
  const typed = value.replace(/(?:^|[ \t])#(?: .*|$)/gm, "").trim();
  const list = /^\[["'`].*\]$|^\[[^[\]]*\]$/s.test(typed) ? typed.slice(1, -1) : withoutBackticks(typed);
  return splitOutsideBraces(list.replace(/`\s+(?:and |or )?(?=!?`)/g, "`,"))
    .map((item) => item.trim().replace(/^(?:-|and|or)\s+/, ""))
    .map((glob) => glob.replace(/^(!?)\s*["'`“‘](.*)["'`”’]\.?$/s, "$1$2").replace(/(?<=[^./])\.$/, ""))
    .flatMap((glob) => {
      // `src/** lib/**` is two globs. `my docs/**` may be one.
      const words = glob.split(/\s+/).filter((word) => word !== "and" && word !== "or");
      return words.every((word) => /\*|\/$|^!/.test(word)) && !glob.startsWith("! ") ? words : [glob];
    })
    .filter((glob) => glob !== "" && glob !== "!");
}

function splitOutsideBraces(text: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const character of text) {
    if (character === "{") depth++;
    if (character === "}") depth = Math.max(0, depth - 1);
    if (character === "\n" || (depth === 0 && /[,;，]/.test(character))) parts.push("");
    else parts[parts.length - 1] += character;
  }
  return parts;
}

/** With an @ before it, it is the user of that name. */
export const isOwnersWord = (name: string): boolean => name.toLowerCase() === "codeowners";

export const readApprovers = (value: string): string[] =>
  value
    .replace(/[`"'*[\]]|\.$/g, "")
    .split(/[\s,;]+/)
    .filter((word) => word !== "" && word !== "and" && word !== "or");

const PERIODS: Record<string, string> = { hourly: "hour", daily: "day", nightly: "day", night: "day", weekly: "week" };

/** A duration, or a period in words: `day`, `weekly`, `3 months`. */
export function readPeriod(value: string): number | null {
  const text = value.toLowerCase().replace(/^every\s+|\.$/g, "");
  const months = /^(\d*)\s*month(?:s|ly)?$/.exec(text);
  if (months) return Number(months[1] || 1) * 30 * DAY || null;
  return parseDuration(/^[a-z]{3,}$/.test(text) ? `1 ${PERIODS[text] ?? text}` : text);
}
