import { runInNewContext } from "node:vm";
import { findInvocations } from "../../base/shell/find-invocations.ts";
import { findSubcommand, type Invocation, programName, TooIntricate, UNKNOWN } from "../../base/shell/invocation.ts";
import { recallConfig } from "../../local/recall-config.ts";
import { denyCommand, type HookAnswer, type HookEvent, NO_OBJECTION } from "./hosts.ts";
import { findWorkTree, THIS_MACHINE } from "./this-machine.ts";

const TOO_LONG = "verify-cycles: this command is too long to check. Split it, or put it in a script file.";

/** Denies an agent's own approval always, and a done-command until the receipt holds where it would run. */
export async function answerShell(event: HookEvent): Promise<HookAnswer> {
  const { command, folders } = event;
  if (command === undefined) return NO_OBJECTION;
  // PowerShell may put its call operator first, where bash would see an error.
  const source = command.replace(/^\s*& /, "");
  try {
    for (const folder of folders) {
      const invocations = findInvocations(source, folder, THIS_MACHINE).map(withPlainGh);
      const reason = (await refuseApproval(invocations, command)) ?? (await refuseEarlyDone(invocations));
      if (reason) return denyCommand(event, `verify-cycles: ${reason}`);
    }
    return NO_OBJECTION;
  } catch (error) {
    if (!(error instanceof TooIntricate)) throw error;
    return denyCommand(event, TOO_LONG);
  }
}

/** `gh -R owner/name pr new` is `gh pr create`, and so is `$GH pr create` where we cannot see the variable. */
function withPlainGh(invocation: Invocation): Invocation {
  const [program, ...args] = invocation.words;
  const isGh = programName(program) === "gh" || (program === UNKNOWN && /^(pr|issue|api)$/.test(args[0] ?? ""));
  if (!isGh) return invocation;
  const repo = args.findIndex((word, index) => index < 2 && /^(-R|--repo)/.test(word));
  if (repo >= 0) args.push(...args.splice(repo, /^(-R|--repo)$/.test(args[repo] ?? "") ? 2 : 1));
  if (args[1] === "new") args[1] = "create";
  return { ...invocation, words: ["gh", ...args] };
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
    if (!unverified || process.env.VERIFY_CYCLES_FLOW) continue;
    const { typed } = (await import("./own-command.ts")).findOwnCommand(root);
    return `${cause} ${unverified.message}
Or put "${typed} done --" before the command, which verifies and then runs it.`;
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
