// One pull request's way to green, through the built Action. GitHub, its runners and the model are stand-ins.
// With --board, it opens the board on a busier repository instead.

import { join } from "node:path";
import { styleText } from "node:util";
import { ACTION, project } from "../test/world/project.ts";
import { brokenPage, CYCLES, createShop, cycle, page, style } from "../test/world/shop.ts";
import { startWorld } from "../test/world/world.ts";
import { showBoard } from "./demo/board.mjs";
import { demoShop, screenshotOf } from "./demo/demo-shop.mjs";
import { printBox, printPage } from "./demo/print.mjs";

const say = (text) => console.log(`\n${text}`);
let chapters = 0;
const chapter = (title) => say(styleText(["bold", "cyan"], `\n${++chapters}. ${title}`));

const BROWSER_TESTS = cycle("browser", "Browser tests", "Check: browser", "Paths: site/scripts");
const CI = `name: CI
on: pull_request
jobs:
  cycles:
    runs-on: ubuntu-slim
    permissions: { contents: read, pull-requests: read }
    outputs: { skipped: "\${{ steps.select.outputs.skipped }}" }
    steps: [{ id: select, uses: ${ACTION}, with: { mode: select } }]
  browser:
    needs: cycles
    if: \${{ !cancelled() && !contains(fromJSON(needs.cycles.outputs.skipped || '[]'), 'browser') }}
    runs-on: macos-latest
    steps: [{ run: npx playwright test }]
`;

const world = await startWorld();
try {
  await (process.argv.includes("--board") ? showBoard(world) : tell());
} finally {
  await world.stop();
}

/** Lets the workflow run, shows the page, and stops the demo if the product did not do as the story says. */
async function show(pull, column, { checklist } = {}) {
  const seen = await world.settle(pull);
  printPage(seen, checklist);
  if (seen.column !== column) throw new Error(`Expected the column ${column}.\n${world.transcript()}`);
  return seen;
}

function write(pull, by, text) {
  printBox(by, text);
  pull.comment(text, by);
}

async function tell() {
  say(styleText("bold", "Verify Cycles: one pull request, from opened to green"));
  say("The Action, its workflow and the commands are real. GitHub, its runners and the model are stand-ins on");
  console.log("this machine, so nothing needs a key or an account.");

  chapter("A shop's repository has three cycles: a command, a checklist and a heavy job of its own CI");
  const files = { ...demoShop(), ...BROWSER_TESTS, ".github/workflows/ci.yml": CI };
  const repository = createShop(world, files, { init: [] });
  for (const file of Object.keys(files).filter((path) => path.startsWith(CYCLES)))
    printBox(file, files[file], { raw: true });

  chapter("The author opens a pull request that breaks the homepage");
  const pull = repository.open(brokenPage, { title: "Announce the sale" });
  await show(pull, "doing");

  chapter("No script changed, so the shop's own workflow left out its heavy job");
  const { jobs } = world.jobs(/^cycles$/)[0].run;
  printBox("CI", jobs.map(({ name, conclusion }) => `${name}: ${conclusion}`).join("\n"), { raw: true });

  chapter("They fix it, and restyle the heading. The commands pass, and now a person is needed");
  pull.push({ ...page("Sale"), ...style("yellow") });
  const waiting = await show(pull, "check", { checklist: "Visual check" });
  say(`On GitHub, "See 1 file" opens the screenshot. Here it is ${screenshotOf(["Sale", "yellow"])}`);

  chapter("The reviewer works through the checklist, and rejects");
  waiting.checklist("Visual check").tick("Nothing overflows");
  write(pull, "reviewer", "/reject Yellow on white is unreadable in the light theme");
  await show(pull, "todo");

  chapter("The author picks another colour, and tries to approve it themselves");
  pull.push(style("darkorange"));
  await world.settle();
  write(pull, "author", "/approve");
  printBox(world.gate.login, (await world.settle(pull)).replies.at(-1));
  await show(pull, "check");

  chapter("The reviewer approves");
  write(pull, "reviewer", "/approve");
  await show(pull, "done");

  const { github, model } = world;
  say(
    `That took ${world.jobs().length} jobs, ${github.requests.length} requests to GitHub and ${model.requests.length} to the model.`,
  );
  say("`npm run demo -- --board` opens the board. Or try it in a repository of your own:\n");
  for (const command of ["init", "run"]) console.log(`  node ${join(project, "dist/cli/main.js")} ${command}`);
}
