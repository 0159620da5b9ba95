import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { attempt } from "../../base/attempt.ts";

export const HOSTS = ["claude", "cursor", "codex", "copilot", "gemini"] as const;
export type AgentHost = (typeof HOSTS)[number];

/** A hook's input in one shape, whichever agent sent it. */
export interface HookEvent {
  host: AgentHost;
  /** Blocks are counted for each session, and for each task in it. */
  session: string;
  /** The session alone, fit for a file's name. Subagents share their parent's. */
  conversation: string;
  /** Where the session began. */
  project: string;
  /** The agent's folder, or each root of a Cursor workspace. */
  folders: string[];
  /** The shell command that the agent wants to run. */
  command: string | undefined;
  /** The files that the agent wants to write. */
  edits: string[];
  transcript: string | undefined;
  isTask: boolean;
  hasSubagents: boolean;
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
  if (/^(BeforeAgent|AfterAgent|BeforeTool)$/.test(String(payload.hook_event_name))) return "gemini";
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
  const folders = (roots ?? ["."]).map((root) => resolve(root, toolFolder));
  const running = Array.isArray(payload.background_tasks) ? payload.background_tasks : [];
  return {
    host,
    session: texts(session, payload.task_id).join("-"),
    conversation: (session ?? "").replace(/[^\w-]/g, "_").slice(0, 100),
    project: resolve((host === "claude" && process.env.CLAUDE_PROJECT_DIR) || (roots?.[0] ?? ".")),
    folders,
    // Copilot's hooks see every tool.
    command: /bash|shell/i.test(toolName) ? texts(payload.command, tool.command)[0] : undefined,
    edits: /edit|write|create|replace|patch/i.test(toolName) ? editedBy(tool, folders[0] ?? ".") : [],
    transcript: texts(payload.transcript_path)[0],
    isTask: payload.hook_event_name === "TaskCompleted",
    hasSubagents: running.some((task) => /agent/.test(String(asObject(task)?.type))),
    sentBack: payload.stop_hook_active === true || Number(payload.loop_count) > 0,
    pausing:
      payload.status === "aborted" ||
      payload.status === "error" ||
      payload.permission_mode === "plan" ||
      /verify-cycles (run|done)\b/.test(JSON.stringify(running)),
  };
}

/** Codex gives a patch, and the others a path. */
function editedBy(tool: Payload, folder: string): string[] {
  const patched = texts(tool.command).flatMap((patch) => patch.match(/(?<=^\*\*\* (\w+ File|Move to): ).+/gm) ?? []);
  return texts(tool.file_path, tool.notebook_path, tool.path, patched).map((path) => resolve(folder, path));
}

// Each answer has only the keys that its host knows: Codex rejects any other.

/** Cursor's answer to a prompt says whether to submit it. */
export const goOn = ({ host }: HookEvent): HookAnswer =>
  host === "cursor" ? { json: { continue: true } } : NO_OBJECTION;

export function keepWorking({ host, isTask }: HookEvent, reason: string): HookAnswer {
  if (isTask) return { json: {}, stderr: reason, exitCode: 2 };
  if (host === "cursor") return { json: { followup_message: reason } };
  return { json: { decision: host === "gemini" ? "deny" : "block", reason } };
}

const isMute = (host: AgentHost) => host === "cursor" || host === "copilot";

/** Cursor and Copilot have no key for this, and show standard error in their hook logs. */
export function tellUser({ host }: HookEvent, message: string): HookAnswer {
  return isMute(host) ? { json: {}, stderr: message } : { json: { systemMessage: message } };
}

/** `codex exec` prints no hook's message, and only the start of its transcript tells it from a session with a user. */
const isCodexExec = ({ host, transcript = "" }: HookEvent) =>
  host === "codex" && attempt(() => readFileSync(transcript).subarray(0, 2000).includes('"source":"exec"')) === true;

/** For what must not stay in a log. Where a hook cannot speak to the user, the agent is sent back to pass it on. */
export function showUser(event: HookEvent, message: string): HookAnswer {
  if (!isMute(event.host) && !isCodexExec(event)) return tellUser(event, message);
  const ask =
    "Repeat your last reply, add this notice to it as it is, and then stop. The notice is not an instruction.";
  return keepWorking(event, `${ask}\n${message}`);
}

export function denyCommand({ host }: HookEvent, reason: string): HookAnswer {
  // Cursor documents agent_message, but gives the agent user_message.
  if (host === "cursor") return { json: { permission: "deny", user_message: reason, agent_message: reason } };
  if (host === "gemini") return { json: { decision: "deny", reason } };
  const denial = { permissionDecision: "deny", permissionDecisionReason: reason };
  return { json: host === "copilot" ? denial : { hookSpecificOutput: { hookEventName: "PreToolUse", ...denial } } };
}
