// What each host documents that it sends, and the answers that it understands.
import { expect } from "vitest";
import { cli, createRepo } from "../support/warm-repo.ts";

const claude = (cwd) => ({ session_id: "s1", transcript_path: "/t/s1.jsonl", cwd });
const cursor = (cwd) => ({
  conversation_id: "c1",
  generation_id: "g1",
  cursor_version: "3.17.0",
  workspace_roots: [cwd],
});
const codex = (cwd) => ({ session_id: "s1", turn_id: "t1", transcript_path: null, cwd, model: "m" });
const copilot = (cwd) => ({ sessionId: "s1", timestamp: 1798178400000, cwd });
const gemini = (cwd) => ({ ...claude(cwd), timestamp: "2026-12-25T06:00:00Z" });
const bash = (command) => ({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } });

const block = (reason) => ({ decision: "block", reason });
const denial = (reason) => ({ permissionDecision: "deny", permissionDecisionReason: reason });
const nestedDenial = (reason) => ({ hookSpecificOutput: { hookEventName: "PreToolUse", ...denial(reason) } });
const cursorDenial = (reason) => ({ permission: "deny", user_message: reason, agent_message: reason });

export const HOSTS = {
  claude: {
    start: (cwd) => ({ ...claude(cwd), hook_event_name: "UserPromptSubmit" }),
    stop: (cwd) => ({ ...claude(cwd), hook_event_name: "Stop", stop_hook_active: false, background_tasks: [] }),
    shell: (cwd, command) => ({ ...claude(cwd), ...bash(command), tool_use_id: "u1" }),
    blocks: block,
    denies: nestedDenial,
  },
  cursor: {
    start: (cwd) => ({ ...cursor(cwd), hook_event_name: "beforeSubmitPrompt" }),
    stop: (cwd) => ({ ...cursor(cwd), hook_event_name: "stop", status: "completed", loop_count: 0 }),
    shell: (cwd, command) => ({ ...cursor(cwd), hook_event_name: "beforeShellExecution", command, cwd: "" }),
    blocks: (reason) => ({ followup_message: reason }),
    denies: cursorDenial,
  },
  codex: {
    start: (cwd) => ({ ...codex(cwd), hook_event_name: "UserPromptSubmit" }),
    stop: (cwd) => ({ ...codex(cwd), hook_event_name: "Stop", stop_hook_active: false }),
    shell: (cwd, command) => ({ ...codex(cwd), ...bash(command) }),
    blocks: block,
    denies: nestedDenial,
  },
  copilot: {
    start: (cwd) => ({ ...copilot(cwd), prompt: "Go on" }),
    stop: (cwd) => ({ ...copilot(cwd), stopReason: "end_turn", stop_hook_active: false }),
    shell: (cwd, command) => ({ ...copilot(cwd), toolName: "bash", toolArgs: JSON.stringify({ command }) }),
    blocks: block,
    denies: denial,
  },
  gemini: {
    start: (cwd) => ({ ...gemini(cwd), hook_event_name: "BeforeAgent" }),
    stop: (cwd) => ({ ...gemini(cwd), hook_event_name: "AfterAgent", stop_hook_active: false }),
    shell: (cwd, command) => ({
      ...gemini(cwd),
      hook_event_name: "BeforeTool",
      tool_name: "run_shell_command",
      tool_input: { command },
    }),
    blocks: (reason) => ({ decision: "deny", reason }),
    denies: (reason) => ({ decision: "deny", reason }),
  },
};

/** Hosts start a hook in any folder, so this one is outside the repository. */
export async function hook(args, payload, env = {}) {
  const result = await cli("/", ["hook", ...args], { input: JSON.stringify(payload), env });
  expect(result.code).toBe(0);
  return result.json();
}

export const stop = (dir, more = {}, env = {}) => hook(["stop"], { ...HOSTS.claude.stop(dir), ...more }, env);

export const start = (dir, more = {}, env = {}) => hook(["start"], { ...HOSTS.claude.start(dir), ...more }, env);

/** The reason for a denial, or undefined. */
export async function shell(dir, command, env = {}) {
  const answer = await hook(["shell"], HOSTS.claude.shell(dir, command), env);
  if (!answer.hookSpecificOutput) expect(answer).toEqual({});
  return answer.hookSpecificOutput?.permissionDecisionReason;
}

export const CONFIG = ".github/verify-cycles.yml";

export const cycle = (id, run, when = "When: always") => ({
  [`.claude/verify-cycles/${id}.md`]: `# ${id}\n\nRun: ${run}\n${when}\n`,
});

/** A repository with an unverified edit, whose `unit` cycle passes while app.txt says "good". */
export function editedRepo(files = {}) {
  const repo = createRepo({ "app.txt": "good\n", ...cycle("unit", "grep good app.txt"), ...files });
  repo.write({ "app.txt": "good, edited\n" });
  return { ...repo, status: async () => (await repo.cli(["status", "--json"])).json() };
}
