import { fillTemplateIn } from "../../../base/template.ts";
import type { AgentHost } from "../hosts.ts";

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

const COMMANDS = {
  verify: "Write a verify cycle, which says what to check and when, or propose some from the docs and reverts",
  review: "Review the current change for style, patterns and security, and run its verify cycles",
};

interface CommandFile {
  file: string;
  text: string;
  /** Another file that gives a command of the same name. */
  rival?: string;
}

type Shape = (name: string, about: string, prompt: string) => CommandFile;

/** Each host adds what the user typed after the command to its prompt. */
const SHAPES: Partial<Record<AgentHost, Shape>> = {
  claude: (name, about, prompt) => ({
    file: `.claude/skills/${name}/SKILL.md`,
    text: `---\nname: ${name}\ndescription: ${about}\n---\n\n${prompt}`,
    rival: `.claude/commands/${name}.md`,
  }),
  cursor: (name, _, prompt) => ({ file: `.cursor/commands/${name}.md`, text: prompt }),
  gemini: (name, about, prompt) => ({
    file: `.gemini/commands/${name}.toml`,
    text: `description = "${about}"\nprompt = '''\n${prompt}'''\n`,
  }),
};

/** A host's /verify and /review. Cursor gets two more files, which work where its stop hook does not fire. */
export function commandFiles(host: AgentHost, command: string): CommandFile[] {
  const files = Object.entries(COMMANDS).flatMap(([name, about]) => {
    const prompt = `<!-- verify-cycles:begin -->\n${fill(`${name}-command`, command)}<!-- verify-cycles:end -->\n`;
    return SHAPES[host]?.(name, about, prompt) ?? [];
  });
  if (host !== "cursor") return files;
  return [
    ...files,
    { file: ".cursor/rules/verify-cycles.mdc", text: fill("cursor-rule", command) },
    { file: ".cursor/commands/verify-and-complete.md", text: fill("cursor-command", command) },
  ];
}

/** One of those files, with its marked part as in `fresh`. */
export const refreshed = (text: string, fresh: string): string =>
  text.replace(SECTION, () => SECTION.exec(fresh)?.[0] ?? "");

/** What is left of one of those files without our part: nothing, unless the user has added to it. */
export const emptied = (text: string, fresh: string): string =>
  refreshed(text.replaceAll("\r\n", "\n"), fresh) === fresh ? "" : text.replace(SECTION, "");

export const hasSection = (text: string): boolean => SECTION.test(text);
