import type { AgentHost } from "../hosts.ts";

interface Hook {
  command: string;
  seconds: number;
}

type Hooks = Record<"start" | "shell" | "stop" | "end", Hook>;

/** A list in the settings of the commands that an agent may run without asking, and our rules for it. */
interface Permits {
  path: string[];
  rules: (program: string) => string[];
}

interface HostSettings {
  file: string;
  /** The user's own settings: a variable that may name their folder, that folder in the home, and the file in it. */
  user: { variable?: string; folder: string; file: string };
  /** Any of these shows that the repository uses this agent. */
  signs: string[];
  /** What a file must hold besides its hooks. */
  preamble?: Record<string, number>;
  /** Our entry for each of the host's events. */
  entries: (hooks: Hooks, maxBlocks: number) => Record<string, object>;
  permits?: Permits;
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

/** What a hook may tell an agent to run. Not `done`, which would permit whatever command follows it. */
const DEMANDED = ["run", "status"];

const CLAUDES_OWN = ["CLAUDE.md", "settings.json", "settings.local.json", "commands", "agents", "skills"];

export const HOST_SETTINGS: Record<AgentHost, HostSettings> = {
  claude: {
    file: ".claude/settings.json",
    user: { variable: "CLAUDE_CONFIG_DIR", folder: ".claude", file: "settings.json" },
    // The folder itself is no sign: cycles live there whatever the agent.
    signs: ["CLAUDE.md", ...CLAUDES_OWN.map((name) => `.claude/${name}`)],
    entries: ({ start, stop, shell, end }) => ({
      Stop: group(stop),
      TaskCompleted: group(stop),
      PreToolUse: group(shell, "Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit"),
      UserPromptSubmit: group(start),
      SessionEnd: group(end),
    }),
    permits: {
      path: ["permissions", "allow"],
      rules: (program) => DEMANDED.map((name) => `Bash(${program} ${name}:*)`),
    },
    promptEntries: () => ({ Stop: { hooks: [PROMPT_HOOK] } }),
  },
  cursor: {
    file: ".cursor/hooks.json",
    user: { folder: ".cursor", file: "hooks.json" },
    signs: [".cursor", ".cursorrules"],
    preamble: { version: 1 },
    entries: ({ start, stop, shell }, maxBlocks) => ({
      // At loop_limit Cursor stops calling us, so it is one more than our own limit.
      stop: { command: stop.command, timeout: stop.seconds, loop_limit: maxBlocks + 1 },
      beforeShellExecution: { command: shell.command, timeout: shell.seconds },
      beforeSubmitPrompt: { command: start.command, timeout: start.seconds },
    }),
    promptEntries: (maxBlocks) => ({ stop: { ...PROMPT_HOOK, loop_limit: Math.max(maxBlocks, 1) } }),
  },
  codex: {
    file: ".codex/hooks.json",
    user: { variable: "CODEX_HOME", folder: ".codex", file: "hooks.json" },
    signs: [".codex"],
    entries: ({ start, stop, shell }) => ({
      Stop: group(stop),
      PreToolUse: group(shell, "Bash|apply_patch"),
      UserPromptSubmit: group(start),
    }),
    note: "Codex runs a new hook only after you approve it in /hooks.",
  },
  copilot: {
    file: ".github/hooks/verify-cycles.json",
    user: { variable: "COPILOT_HOME", folder: ".copilot", file: "hooks/verify-cycles.json" },
    signs: [".github/copilot-instructions.md", ".github/instructions", ".github/hooks"],
    preamble: { version: 1 },
    entries: ({ start, stop, shell }) => ({
      agentStop: forCopilot(stop),
      preToolUse: forCopilot(shell),
      userPromptSubmitted: forCopilot(start),
    }),
    note: "Copilot's cloud agent needs verify-cycles installed by .github/workflows/copilot-setup-steps.yml.",
  },
  gemini: {
    file: ".gemini/settings.json",
    user: { folder: ".gemini", file: "settings.json" },
    signs: [".gemini", "GEMINI.md"],
    entries: ({ start, stop, shell }) => ({
      AfterAgent: forGemini(stop, "verify-cycles-stop"),
      BeforeTool: { matcher: "run_shell_command|write_file|replace", ...forGemini(shell, "verify-cycles-shell") },
      BeforeAgent: forGemini(start, "verify-cycles-start"),
    }),
    note: "A headless Gemini CLI must be allowed run_shell_command to run the cycles. Otherwise install with --run.",
  },
};

/** Each way in which `findOwnCommand` starts our program. */
const PROGRAM = String.raw`(verify-cycles|node_modules/\.bin/verify-cycles|node -e "import\('verify-cycles/[^"]*" verify-cycles|node ('.*|\S*)(verify-cycles|cli[\\/]main\.js)'?)`;
const OUR_COMMAND = new RegExp(`^${PROGRAM} hook (start|shell|stop|end)( --run| --user)?(; exit 0)?$`);
const OUR_RULE = new RegExp(String.raw`^\w+\(${PROGRAM} (${DEMANDED.join("|")})(:\*)?\)$`);

/** Whether a handler in a settings file is one that we wrote. A user's own command that also calls ours is not. */
export function isOurHandler(handler: unknown): boolean {
  const { command, bash, prompt } = (handler ?? {}) as Record<string, unknown>;
  const started = command ?? bash;
  if (typeof prompt === "string") return prompt.startsWith("verify-cycles:");
  return typeof started === "string" && OUR_COMMAND.test(started);
}

export const isOurRule = (rule: unknown): boolean => typeof rule === "string" && OUR_RULE.test(rule);
