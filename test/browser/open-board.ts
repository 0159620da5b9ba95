import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { envFor, startBoard } from "../world/board.ts";
import { quickWorld } from "../world/scenario.ts";
import { createShop, style } from "../world/shop.ts";
import { DESK, launchChromium } from "./chromium.ts";

let browser;
beforeAll(async () => (browser = await launchChromium()));
afterAll(() => browser?.close());

/** The built board in a new tab. The test fails on a script error, a broken policy or a request to anywhere else. */
export async function openBoard(repository, { login = "reviewer", env, device = DESK, colorScheme } = {}) {
  const board = await startBoard({ ...envFor(repository, login), ...env });
  const page = await browser.newPage({ ...device, colorScheme, reducedMotion: "reduce" });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on(
    "console",
    (message) => /Content Security Policy|Trusted/i.test(message.text()) && faults.push(message.text()),
  );
  page.on("request", (request) => request.url().startsWith(board.url) || faults.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    board.stop();
    expect(faults).toEqual([]);
  });
  await page.goto(board.url);

  const card = ({ number }, column = "") => page.locator(`.column${column && `.${column}`} #card-${number}`);
  const button = (name, within = page) => within.getByRole("button", { name, exact: true });
  const sees = (text, within = page) => within.getByText(text).first().waitFor();
  return { page, board, card, button, sees, dialog: page.getByRole("dialog").last() };
}

export const POSTED = "Waiting for the gate";
export const short = (pull) => pull.head.slice(0, 12);
export const said = (pull) => pull.comments.filter(({ author }) => author === "reviewer").map(({ body }) => body);

/** The board, with a pull request in Check for each colour. */
export async function inCheck(colours, options, files) {
  const world = await quickWorld();
  const repository = createShop(world, files);
  const pulls = colours.map((colour) => repository.open(style(colour), { title: `Make it ${colour}` }));
  await world.settle();
  return { world, pulls, ...(await openBoard(repository, options)) };
}

export async function centreOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}
