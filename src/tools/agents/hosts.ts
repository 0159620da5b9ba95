import { resolve } from "node:path";
import { attempt } from "../../base/attempt.ts";

export const HOSTS = ["claude", "cursor", "codex", "copilot", "gemini"] as const;
export type AgentHost = (typeof HOSTS)[number];

/** A hook's input in one shape, whichever agent sent it. */
export interface HookEvent {
  host: AgentHost;
  /** Blocks are counted for each session, and for each task in it. */
  session: string;
  /** The agent's folder, or each root of a Cursor workspace. */
  folders: string[];
  /** The shell command that the agent wants to run. */
  command: string | undefined;
  isTask: boolean;
  /** A stop hook has already sent the agent back in this turn. */
  sentBack: boolean;
  /** The agent is not claiming to be done: it was interrupted, may only plan, or waits for our own run. */
  pausing: boolean;
}

export interface HookAnswer {
  json: object;
  stderr?: string;
  exitCode?: number;
}

/** Never "allow", which on Claude Code would skip the user's own permission prompt. */
export const NO_OBJECTION: HookAnswer = { json: {} };

type Payload = Record<string, unknown>;

function asObject(value: unknown): Payload | undefined {
  const parsed: unknown = typeof value === "string" ? attempt(() => JSON.parse(value.replace(/^\uFEFF+/, ""))) : value;
  return typeof parsed === "object" && parsed !== null && !Array.isArray(parsed) ? (parsed as Payload) : undefined;
}

const texts = (...values: unknown[]): string[] =>
  values.flat().filter((value): value is string => typeof value === "string" && value !== "");

/** By the payload alone: Cursor and Copilot also run the hooks in Claude's settings. */
function recognise(payload: Payload): AgentHost {
  if ("cursor_version" in payload || "conversation_id" in payload) return "cursor";
  if (payload.hook_event_name === "AfterAgent" || payload.hook_event_name === "BeforeTool") return "gemini";
  if ("turn_id" in payload) return "codex";
  return "sessionId" in payload || "stop_reason" in payload || "timestamp" in payload ? "copilot" : "claude";
}

export function readEvent(input: string): HookEvent | undefined {
  const payload = asObject(input);
  if (!payload) return undefined;
  const host = recognise(payload);
  const tool = asObject(payload.tool_input ?? payload.toolArgs) ?? {};
  const [session] = texts(payload.conversation_id, payload.session_id, payload.sessionId);
  const [toolName = "shell"] = texts(payload.tool_name, payload.toolName);
  const [toolFolder = "."] = texts(tool.workdir, tool.working_directory, tool.dir_path, tool.cwd);
  const [roots] = [payload.cwd, payload.workspace_roots].map((value) => texts(value)).filter((list) => list.length);
  return {
    host,
    session: texts(session, payload.task_id).join("-"),
    folders: (roots ?? ["."]).map((root) => resolve(root, toolFolder)),
    // Copilot's hooks see every tool.
    command: /bash|shell/i.test(toolName) ? texts(payload.command, tool.command)[0] : undefined,
    isTask: payload.hook_event_name === "TaskCompleted",
    sentBack: payload.stop_hook_active === true || Number(payload.loop_count) > 0,
    pausing:
      payload.status === "aborted" ||
      payload.status === "error" ||
      payload.permission_mode === "plan" ||
      /verify-cycles (run|done)\b/.test(JSON.stringify(payload.background_tasks ?? [])),
  };
}

// Each answer has only the keys that its host knows: Codex rejects any other.

export function keepWorking({ host, isTask }: HookEvent, reason: string): HookAnswer {
  if (isTask) return { json: {}, stderr: reason, exitCode: 2 };
  if (host === "cursor") return { json: { followup_message: reason } };
  return { json: { decision: host === "gemini" ? "deny" : "block", reason } };
}

/** Cursor and Copilot have no key for this, and show standard error in their hook logs. */
export function tellUser({ host }: HookEvent, message: string): HookAnswer {
  return host === "cursor" || host === "copilot" ? { json: {}, stderr: message } : { json: { systemMessage: message } };
}

export function denyCommand({ host }: HookEvent, reason: string): HookAnswer {
  // Cursor documents agent_message, but gives the agent user_message.
  if (host === "cursor") return { json: { permission: "deny", user_message: reason, agent_message: reason } };
  if (host === "gemini") return { json: { decision: "deny", reason } };
  const denial = { permissionDecision: "deny", permissionDecisionReason: reason };
  return { json: host === "copilot" ? denial : { hookSpecificOutput: { hookEventName: "PreToolUse", ...denial } } };
}
