import type { AgentHost } from "../hosts.ts";

interface Hook {
  command: string;
  seconds: number;
}

interface HostSettings {
  file: string;
  /** Any of these shows that the repository uses this agent. */
  signs: string[];
  /** What a file must hold besides its hooks. */
  preamble?: Record<string, number>;
  /** Our entry for each of the host's events. */
  entries: (stop: Hook, shell: Hook, maxBlocks: number) => Record<string, object>;
  /** Our entry for a stop that a model judges, where the host has such hooks. */
  promptEntries?: (maxBlocks: number) => Record<string, object>;
  /** What the user still has to do. */
  note?: string;
}

const group = ({ command, seconds }: Hook, matcher?: string) => ({
  ...(matcher && { matcher }),
  hooks: [{ type: "command", command, timeout: seconds }],
});

/** Where the program is missing, a failing hook would deny every tool on Copilot, and loop on Gemini. */
const neverFailing = (command: string) => `${command}; exit 0`;

const forCopilot = ({ command, seconds }: Hook) => ({
  type: "command",
  bash: neverFailing(command),
  powershell: neverFailing(command),
  timeoutSec: seconds,
});

const forGemini = ({ command, seconds }: Hook, name: string) => ({
  hooks: [{ name, type: "command", command: neverFailing(command), timeout: seconds * 1000 }],
});

const PROMPT = [
  "verify-cycles: decide whether this coding agent may stop. The hook's input is: $ARGUMENTS",
  "It may stop if stop_hook_active is true, if loop_count is above 0, if it changed no file, if it reports that the",
  "checks in .claude/verify-cycles/ that apply to its change passed after its last edit, or if it says plainly that",
  'its work is unverified. Then answer {"ok": true}. Otherwise answer {"ok": false, "reason": "Run the checks in',
  '.claude/verify-cycles/ that apply to your change, and report their results."}',
];
const PROMPT_HOOK = { type: "prompt", prompt: PROMPT.join(" "), timeout: 30 };

const CLAUDES_OWN = ["CLAUDE.md", "settings.json", "settings.local.json", "commands", "agents", "skills"];

export const HOST_SETTINGS: Record<AgentHost, HostSettings> = {
  claude: {
    file: ".claude/settings.json",
    // The folder itself is no sign: cycles live there whatever the agent.
    signs: ["CLAUDE.md", ...CLAUDES_OWN.map((name) => `.claude/${name}`)],
    entries: (stop, shell) => ({
      Stop: group(stop),
      TaskCompleted: group(stop),
      PreToolUse: group(shell, "Bash|PowerShell"),
    }),
    promptEntries: () => ({ Stop: { hooks: [PROMPT_HOOK] } }),
  },
  cursor: {
    file: ".cursor/hooks.json",
    signs: [".cursor", ".cursorrules"],
    preamble: { version: 1 },
    entries: (stop, shell, maxBlocks) => ({
      // At loop_limit Cursor stops calling us, so it is one more than our own limit.
      stop: { command: stop.command, timeout: stop.seconds, loop_limit: maxBlocks + 1 },
      beforeShellExecution: { command: shell.command, timeout: shell.seconds },
    }),
    promptEntries: (maxBlocks) => ({ stop: { ...PROMPT_HOOK, loop_limit: Math.max(maxBlocks, 1) } }),
  },
  codex: {
    file: ".codex/hooks.json",
    signs: [".codex"],
    entries: (stop, shell) => ({ Stop: group(stop), PreToolUse: group(shell, "Bash") }),
    note: "Codex runs a new hook only after you approve it in /hooks.",
  },
  copilot: {
    file: ".github/hooks/verify-cycles.json",
    signs: [".github/copilot-instructions.md", ".github/instructions", ".github/hooks"],
    preamble: { version: 1 },
    entries: (stop, shell) => ({ agentStop: forCopilot(stop), preToolUse: forCopilot(shell) }),
    note: "Copilot's cloud agent needs verify-cycles installed by .github/workflows/copilot-setup-steps.yml.",
  },
  gemini: {
    file: ".gemini/settings.json",
    signs: [".gemini", "GEMINI.md"],
    entries: (stop, shell) => ({
      AfterAgent: forGemini(stop, "verify-cycles-stop"),
      BeforeTool: { matcher: "run_shell_command", ...forGemini(shell, "verify-cycles-shell") },
    }),
  },
};

/** Whether a handler in a settings file is one that we wrote, however our program was installed. */
export function isOurHandler(handler: unknown): boolean {
  const { command, bash, prompt } = (handler ?? {}) as Record<string, unknown>;
  const started = command ?? bash;
  if (typeof prompt === "string") return prompt.startsWith("verify-cycles:");
  return typeof started === "string" && /(verify-cycles|cli[\\/]main\.js)["']? hook (stop|shell)\b/.test(started);
}
