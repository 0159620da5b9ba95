import { fillTemplateIn } from "../../../base/template.ts";

const SECTION = /<!-- verify-cycles:begin -->.*?<!-- verify-cycles:end -->/s;

const fillTemplate = fillTemplateIn.bind(null, import.meta.dirname);
const fill = (name: string, command: string): string =>
  fillTemplate(name, { command, rules: fillTemplate("agent-rules", { command }).trimEnd() });

/** AGENTS.md with our section added or brought up to date. */
export function withSection(text: string, command: string): string {
  const section = fill("agents-section", command).trimEnd();
  if (SECTION.test(text)) return text.replace(SECTION, () => section);
  return text === "" ? `${section}\n` : `${text}\n${section}\n`;
}

export const withoutSection = (text: string): string => text.replace(new RegExp(`\n?${SECTION.source}\n?`, "s"), "");

/** Files for Cursor, by path. They work where its stop hook does not fire. */
export const cursorFiles = (command: string): Record<string, string> => ({
  ".cursor/rules/verify-cycles.mdc": fill("cursor-rule", command),
  ".cursor/commands/verify-and-complete.md": fill("cursor-command", command),
});

export const hasSection = (text: string): boolean => SECTION.test(text);
