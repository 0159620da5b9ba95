import { type Command, InvalidArgumentError, Option } from "commander";
import { DAY, parseDuration, SECOND } from "../../base/duration.ts";
import { localGitHub } from "../../github/user/local-github.ts";
import { boardLines } from "../../tools/board/board-lines.ts";
import { describeError, inPersonsWords } from "../../tools/board/details/board-error.ts";
import { boardReader } from "../../tools/board/read-board.ts";
import { printJson } from "../shared/flags.ts";
import { openTerminal } from "../shared/terminal.ts";

export const HELP = `
Reads the gate's labels and records with your own token (GH_TOKEN, or that of gh).
On the page you can approve and reject. Each decision is posted as your own comment.`;

interface Flags {
  json?: boolean;
  web?: boolean;
  port?: number;
  refresh?: number;
  open: boolean;
}

function readPort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("Give a number up to 65535.");
}

function readRefresh(text: string): number {
  const ms = parseDuration(text);
  if (ms !== null && ms >= SECOND && ms <= DAY) return ms;
  throw new InvalidArgumentError('Give a time from a second to a day, such as "30s".');
}

async function printBoard({ json }: Flags): Promise<void> {
  const board = await boardReader()(await localGitHub(process.cwd())).catch((error: unknown) => {
    throw inPersonsWords(error);
  });
  if (json) printJson(board);
  else openTerminal(process.stdout).print(boardLines(board));
}

async function servePage({ port = 0, refresh = 15 * SECOND, open }: Flags): Promise<void> {
  const { liveBoard } = await import("../../tools/board/live-board.ts");
  const { serveBoard } = await import("../../tools/board/serve.ts");
  const { openBrowser } = await import("../../tools/board/open-browser.ts");
  const board = liveBoard(() => localGitHub(process.cwd()));
  const { url, launchUrl } = await serveBoard(board, port, refresh);
  console.log(`The board is at ${url}\nWhoever has that address can comment as you. Ctrl-C ends it.`);
  if (open && process.stdout.isTTY) openBrowser(launchUrl);
  // The page says the same, and keeps trying.
  await board.read().catch((error: unknown) => openTerminal(process.stderr).print([[describeError(error), "red"]]));
}

export function define(command: Command): void {
  const forPage = (flags: string, text: string) => new Option(flags, text).implies({ web: true }).conflicts("json");
  command
    .addOption(new Option("--web", "serve it as a page on this machine").conflicts("json"))
    .addOption(forPage("--port <number>", "the page's port (default: any free one)").argParser(readPort))
    .addOption(
      forPage("--refresh <time>", "how often the page looks for changes (default: 15s)").argParser(readRefresh),
    )
    .option("--no-open", "only print the page's address")
    .action((flags: Flags) => (flags.web ? servePage(flags) : printBoard(flags)));
}
