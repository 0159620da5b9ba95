// "Report", "Show" and "Preview" also begin sentences and head sections, so each is a label only before a fitting value.
import { withoutMarks } from "../../base/markdown/fields.ts";
import type { LabelName } from "./cycle.ts";
import { readGlobs } from "./values.ts";

const isPath = (text: string): boolean =>
  !text.includes("://") && (/\/\*|\*[./]|\/\S+\.\w+$/.test(text) || /^[\w.{!][^\s@#]*$/.test(text));

const isName = (text: string): boolean =>
  /^`[^`]+`$/.test(text) || (!/:\/\/|[.!?:]$/.test(withoutMarks(text)) && text.split(/\s+/).length <= 5);

/** `inline` follows the colon, and `next` is the first line below it. */
export function isEverydayUse(name: LabelName, inline: string, next: string): boolean {
  if (name === "Preview") return inline ? !isName(inline) : !/^`[^`]+`$/.test(next);
  if (name !== "Report" && name !== "Show") return false;
  if (!inline && !/[/*]|\.\w/.test(withoutMarks(next))) return true;
  return !readGlobs(inline || next).every(isPath);
}
