// The built board on a filled stand-in. The Action keeps running, so decisions made on the page get their answers.
import { setTimeout as sleep } from "node:timers/promises";
import { openBrowser } from "../../src/tools/board/open-browser.ts";
import { envFor, startBoard } from "../../test/world/board.ts";
import { fillBoard } from "./fill-board.mjs";
import { servePages } from "./pages.mjs";

export async function showBoard(world) {
  let stopped = false;
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => (stopped = true));

  console.log("Opening pull requests, and letting the Action judge each. GitHub, its runners and the model are");
  console.log("stand-ins on this machine, so this takes a moment but needs no key or account.");
  const repository = await fillBoard(world);
  if (stopped) return;
  servePages(repository);
  const board = await startBoard(envFor(repository, "reviewer"));
  try {
    console.log(`\nThe board is at ${board.url}\nYou are "reviewer". Approve, reject or drag a card. Ctrl-C ends it.`);
    if (process.stdout.isTTY) openBrowser(board.url);
    while (!stopped) if (!(await world.step())) await sleep(200);
  } finally {
    board.stop();
  }
}
