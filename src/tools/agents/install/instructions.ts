const BEGIN = "<!-- verify-cycles:begin -->";
const END = "<!-- verify-cycles:end -->";
const SECTION = new RegExp(`${BEGIN}.*?${END}`, "s");

const rules = (command: string) => `\
- Before you say that work is done, run \`${command} run\` in the repository's root, and fix what fails.
- Any edit after a pass needs another run; a commit does not. \`${command} status\` says where you stand.
- Open a pull request or close a task with \`${command} done -- <command>\`, which verifies first.
- Pass manual checklists on to the user. Never approve, waive or override, and never weaken a check to get a pass.
- If you cannot make a check pass, say plainly that the work is unverified.`;

/** AGENTS.md with our section added or brought up to date. */
export function withSection(text: string, command: string): string {
  const section = `${BEGIN}\n## Verify before done\n\n${rules(command)}\n${END}`;
  if (SECTION.test(text)) return text.replace(SECTION, () => section);
  return text === "" ? `${section}\n` : `${text}\n${section}\n`;
}

export const withoutSection = (text: string): string => text.replace(new RegExp(`\n?${SECTION.source}\n?`, "s"), "");

/** Files for Cursor, by path. They work where its stop hook does not fire. */
export const cursorFiles = (command: string): Record<string, string> => ({
  ".cursor/rules/verify-cycles.mdc": `---
description: Verify before done
alwaysApply: true
---

${BEGIN}
${rules(command)}
${END}
`,
  ".cursor/commands/verify-and-complete.md": `${BEGIN}
# Verify and complete

1. Run \`${command} run\` in the repository's root.
2. If it ends with \`BLOCK\`, fix the cause and go back to 1. If you cannot, say that the work is unverified and stop.
3. Show the user each skipped cycle and each manual checklist.
4. Complete the task with \`${command} done -- <the command that completes it>\`.
${END}
`,
});

export const hasSection = (text: string): boolean => SECTION.test(text);
