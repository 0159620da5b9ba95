import { runInNewContext } from "node:vm";
import { findInvocations } from "../../base/shell/find-invocations.ts";
import { findSubcommand, type Invocation, programName, TooIntricate } from "../../base/shell/invocation.ts";
import { findWorkTree } from "../../change/worktrees.ts";
import { recallConfig } from "../../local/recall-config.ts";
import { denyCommand, type HookAnswer, type HookEvent, NO_OBJECTION } from "./hosts.ts";
import { inPlainWords } from "./plain-words.ts";
import { THIS_MACHINE } from "./this-machine.ts";
import { touch, treesOf } from "./turn.ts";

/** Looking into another tree does not make the agent answer for what someone else is doing there. */
const ONLY_READS = /^(cat|ls|grep|rg|head|tail|wc|diff|stat|echo|pwd|git (log|diff|show|status|blame|grep))( |$)/;
const MAX_PATHS = 200;

/**
 * Notes the trees that a tool is about to touch. Denies an agent's own approval always, and a done-command until the
 * receipt holds where it would run. A hook that is there for `everyRepository` leaves alone those without cycles.
 */
export async function answerShell(event: HookEvent, everyRepository: boolean): Promise<HookAnswer> {
  const { command, folders, edits } = event;
  if (command === undefined) return touch(event, treesOf(edits)).then(() => NO_OBJECTION);
  const deny = (reason: string, paths: string[]) =>
    everyRepository && treesOf(paths).length === 0 ? NO_OBJECTION : denyCommand(event, `verify-cycles: ${reason}`);
  // PowerShell may put its call operator first, where bash would see an error.
  const source = command.replace(/^\s*& /, "");
  try {
    for (const folder of folders) {
      const { invocations, paths } = readLine(source, folder);
      await touch(event, treesOf(paths));
      const reason = (await refuseApproval(invocations, command)) ?? (await refuseEarlyDone(invocations));
      if (reason) return deny(reason, [folder, ...paths]);
    }
    return NO_OBJECTION;
  } catch (error) {
    if (!(error instanceof TooIntricate)) throw error;
    return deny("this command is too long to check. Split it, or put it in a script file.", folders);
  }
}

/** What a line would start, and the paths that it might write to. */
function readLine(source: string, folder: string) {
  const written = new Map<string, string>();
  const invocations = findInvocations(source, folder, THIS_MACHINE, written).map(inPlainWords);
  const writers = invocations.filter(({ words }) => !ONLY_READS.test(words.slice(0, 2).join(" ")));
  const named = writers.flatMap(({ cwd, words }) =>
    words
      .slice(1, MAX_PATHS)
      .filter((word) => /^.{0,500}$/.test(word))
      .map((word) => THIS_MACHINE.resolve(cwd, word.replace(/^--[\w-]+=/, ""))),
  );
  const paths = new Set([...written.keys(), ...writers.map(({ cwd }) => cwd), ...named]);
  return { invocations, paths: [...paths].slice(0, MAX_PATHS) };
}

/** The page approves as the user, for whoever reads the address that it prints. */
const servesBoard = ({ words }: Invocation) =>
  findSubcommand(words, "board") >= 0 && words.some((word) => /^--(web|port|refresh)\b/.test(word));

async function refuseApproval(invocations: Invocation[], source: string): Promise<string | undefined> {
  if (invocations.some(servesBoard)) {
    return "the board's page can approve. Only a person opens the gate: `board --json` shows the same cards.";
  }
  for (const gh of invocations.filter(({ words }) => words[0] === "gh")) {
    const attempt = (await import("./gh-approval.ts")).findApproval(gh, source);
    if (attempt) return `this is ${attempt}. Only a person opens the gate: tell the user what waits for them.`;
  }
  return undefined;
}

async function refuseEarlyDone(invocations: Invocation[]): Promise<string | undefined> {
  // A cycle's own commands run before there can be a receipt.
  if (process.env.VERIFY_CYCLES_RUNNING) return undefined;
  const unchecked = new Map<string, Invocation[]>();
  for (const invocation of invocations) {
    const root = findWorkTree(invocation.cwd);
    const guarded = invocation.verifiedIn !== undefined && findWorkTree(invocation.verifiedIn) === root;
    if (root && !guarded) unchecked.set(root, [...(unchecked.get(root) ?? []), invocation]);
  }
  for (const [root, started] of unchecked) {
    const patterns = (await recallConfig(root, { keep: true })).agents["done-commands"].map(atStart);
    const cause = whyDone(started, patterns);
    if (!cause) continue;
    const unverified = await (await import("./receipt-status.ts")).findUnverified(root);
    if (unverified?.byFlow) return `${cause} ${unverified.message}`;
    // The flow driver runs the checks itself.
    if (process.env.VERIFY_CYCLES_FLOW) continue;
    if (!unverified) {
      const isDone = (invocation: Invocation) => whyDone([invocation], patterns) !== undefined;
      const unshipped = await (await import("./what-ships.ts")).findUnshipped(root, started, isDone);
      if (unshipped) return `${cause} ${unshipped}`;
      continue;
    }
    const { typed } = (await import("./own-command.ts")).findOwnCommand(root);
    const orDone = `Or put "${typed} done --" before the command, which verifies and then runs it.`;
    return [`${cause} ${unverified.message}`, orDone, unverified.choice].filter(Boolean).join("\n");
  }
  return undefined;
}

const MAX_MATCH_MS = 500;

/** A pattern can take hours over one sentence, and a hook that is too slow lets the command through. */
function whyDone(started: Invocation[], patterns: RegExp[]): string | undefined {
  const matches = () => started.some(({ words }) => isDoneCommand(words, patterns));
  try {
    const isDone: unknown = runInNewContext("matches()", { matches }, { timeout: MAX_MATCH_MS });
    return isDone ? "this command says that the work is done." : undefined;
  } catch {
    return "a pattern in agents.done-commands is too slow for this command, so it counts as saying that the work is done. Ask the user to simplify the pattern.";
  }
}

/** A pattern must match from the program's name on, so that the same words in an argument mean nothing. */
const atStart = (pattern: string) => new RegExp(pattern, "sy");

function isDoneCommand([program = "", ...args]: string[], patterns: RegExp[]): boolean {
  if (args.at(-1) === "--help" && !args.at(-2)?.startsWith("-")) return false;
  const names = [programName(program), program, program.replace(/^\.\//, "")].filter((name) => !/\s/.test(name));
  return names.some((name) => patterns.some((pattern) => [name, ...args].join(" ").search(pattern) === 0));
}
