// How the page looks and copes. No gate runs here.
import axe from "axe-core";
import { expect, test } from "vitest";
import { judged, summary } from "../board/cards.ts";
import { worldForTest } from "../world/scenario.ts";
import { createShop, style } from "../world/shop.ts";
import { DESK, PHONE } from "./chromium.ts";
import { openBoard } from "./open-board.ts";

const MARKUP = '<img src="x" onerror="document.title = 1">';

async function filled() {
  const repository = createShop(await worldForTest());
  const states = ["failed", "waiting", "running", "passed", "waived", "skipped"];
  const body = summary("check", "", {
    verdict: {
      column: "check",
      headline: MARKUP,
      action: "`a`",
      iteration: 2,
      rows: states.map((id) => ({ id, state: id })),
    },
    runs: [
      { id: "failed", stamp: "", key: "", run: 1, attempt: 1, state: "failed", output: MARKUP, url: "javascript:1" },
    ],
    rounds: [{ change: "c", failed: ["a-cycle/with/a-long-long-long-long-long-name"] }],
    stays: [{ entered: 0, left: null }],
  });
  const pull = judged(repository, "check", { title: `${MARKUP} ${"w".repeat(150)}`, body });
  pull.edit({ body: `# Why\n\n- [x] ${"w".repeat(150)}\n\n[A link](https://example.com)` });
  judged(repository, "check", { title: "Damaged", body: "<!-- verify-cycles:record {" });
  judged(repository, "done", { title: "Finished" });
  return { repository, pull };
}

test.each([
  ["a desk", "light", DESK],
  ["a desk", "dark", DESK],
  ["a phone", "light", PHONE],
  ["a phone", "dark", PHONE],
])("on %s, in %s, nothing overflows and axe finds no fault", async (_, colorScheme, device) => {
  const { repository, pull } = await filled();
  const { page, card, button, dialog } = await openBoard(repository, { device, colorScheme });
  await page.evaluate(axe.source);
  const faults = () =>
    page.evaluate(async (width) => {
      const { violations } = await window.axe.run({ preload: false });
      const boxes = [...document.querySelectorAll(".cards, .dialog-body, .pane, .file, .selection, .chart")];
      return [
        ...violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join()}`),
        ...boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => `${box.className} overflows`),
        ...(document.documentElement.scrollWidth > width ? ["the page overflows"] : []),
      ];
    }, device.viewport.width);

  await button("Select all").click();
  expect(await faults()).toEqual([]);
  await button("Clear the selection").click();
  await card(pull).locator(".title").click();
  await dialog.locator(".diff").waitFor();
  expect(await faults()).toEqual([]);
  await button("Reject…", dialog).click();
  await dialog.getByLabel("Reason").waitFor();
  expect(await faults()).toEqual([]);
});

test("titles, headlines and logs stay text, and a damaged card shows", async () => {
  const { repository, pull } = await filled();
  const { page, card, sees, dialog } = await openBoard(repository);
  await sees("Its record is damaged.", card({ number: 2 }, "check"));
  await card(pull).locator(".title").click();
  expect(await dialog.locator("details pre").innerText()).toBe(MARKUP);
  expect(await page.locator("img[onerror], a[href^=javascript]").count()).toBe(0);
});

test("the keyboard filters, opens and closes, and a closed dialog keeps its reason", async () => {
  const { repository, pull } = await filled();
  const { page, card, button, sees, dialog } = await openBoard(repository);
  const press = async (key, state) => {
    await page.keyboard.press(key);
    await dialog.waitFor({ state });
  };
  await card(pull).waitFor();
  await page.keyboard.press("/");
  await page.keyboard.type("damaged");
  await sees("No card matches.", page.locator(".done"));
  expect(await page.locator(".card").count()).toBe(1);

  await button("Damaged").focus();
  await press("?", "visible");
  await press("Escape", "detached");
  await page.keyboard.press("ArrowRight");
  await press("Enter", "visible");
  await press("Escape", "detached");
  await press("r", "visible");
  await page.keyboard.type("a start");
  // However quickly the one key follows the other.
  for (let again = 0; again < 20; again++) {
    await Promise.all([page.keyboard.press("Escape"), page.keyboard.press("r")]);
    await dialog.waitFor();
  }
  expect(await dialog.getByLabel("Reason").inputValue()).toBe("a start");
  expect(repository.github.writes).toEqual([]);
});

test("the drawer offers no decision on a push that came while it was open, until that is acknowledged", async () => {
  const { repository, pull } = await filled();
  const { card, button, sees, dialog } = await openBoard(repository);
  await card(pull).locator(".title").click();
  pull.push(style("navy"));
  await sees("was pushed since you saw it", dialog);
  expect(await button("Approve", dialog).count()).toBe(0);
  await button("I have seen the new commit").click();
  await button("Approve", dialog).click();
  await sees("Waiting for the gate", dialog);
  expect(pull.comments.at(-1).body).toBe(`/approve ${pull.head.slice(0, 12)}`);
});

test("no token gives the remedy on the page as in the terminal", async () => {
  const { board, page, sees } = await openBoard(createShop(await worldForTest()), { env: { GH_TOKEN: "" } });
  await sees("Set GH_TOKEN", page.getByRole("alert"));
  expect(board.errors()).toContain("Set GH_TOKEN");
});

test("an empty board says so, and recovers from no network", async () => {
  const repository = createShop(await worldForTest());
  const { page, sees } = await openBoard(repository);
  await sees("Nothing waits for a person.");
  await sees("No cycle has failed");

  const outage = repository.github.faults.add({ answer: "hang-up", times: Infinity });
  await sees("Check the network", page.getByRole("alert"));
  outage.clear();
  await page.getByRole("alert").waitFor({ state: "detached" });
  await sees("Live · deciding as reviewer");
});

test("under a rate limit the cards stay and GitHub is left alone, and a stopped server is told apart", async () => {
  const { repository, pull } = await filled();
  const { board, page, card, button, sees } = await openBoard(repository);
  await card(pull).waitFor();

  const limit = repository.github.faults.add({ answer: "rate-limit", times: Infinity });
  await sees(/rate limit/i, page.getByRole("alert"));
  await Promise.all([page.waitForResponse(/board$/), button("Try again").click()]);
  expect(limit.struck).toHaveLength(1);
  expect(await card(pull).isVisible()).toBe(true);

  board.stop();
  await sees("The board's server has stopped", page.getByRole("alert"));
});
