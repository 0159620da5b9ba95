// Remakes the pictures in docs/images from the built product and the stand-ins, and the demo's screenshots:
// `npm run pictures`. It needs Chromium.

import { join } from "node:path";
import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { launchChromium } from "../test/browser/chromium.ts";
import { envFor, startBoard } from "../test/world/board.ts";
import { brokenPage, page as homepage, style } from "../test/world/shop.ts";
import { startWorld } from "../test/world/world.ts";
import { LOOKS, screenshotOf } from "./demo/demo-shop.mjs";
import { fillBoard } from "./demo/fill-board.mjs";

/** Close to how GitHub draws a comment. */
const COMMENT_STYLE = `
  body { margin: 0; padding: 8px; color: #1f2328; font: 14px/1.5 -apple-system, "Segoe UI", "Noto Sans", Arial, sans-serif; }
  article { overflow: hidden; border: 1px solid #d1d9e0; border-radius: 6px; }
  header { padding: 8px 16px; border-bottom: 1px solid #d1d9e0; background: #f6f8fa; color: #59636e; }
  header b { color: #1f2328; }
  header span { padding: 1px 6px; border: 1px solid #d1d9e0; border-radius: 1em; font-size: 12px; }
  main { padding: 16px 16px 0; }
  main > * { margin: 0 0 16px; }
  h3 { font-size: 1.25em; }
  table { border-collapse: collapse; }
  th, td { padding: 6px 13px; border: 1px solid #d1d9e0; }
  tbody tr:nth-child(even) { background: #f6f8fa; }
  code { padding: 0.2em 0.4em; border-radius: 6px; background: #818b981f; font: 85% Menlo, Consolas, "Liberation Mono", monospace; }
  a { color: #0969da; }`;

const file = (name) => ({ path: join(import.meta.dirname, "../docs/images", name) });

/** The shop's page in the light and the dark theme, side by side. */
async function pictureShop(browser, [heading, colour]) {
  const [html, css] = Object.values({ ...(heading ? homepage(heading) : brokenPage), ...style(colour) });
  const themed = (theme) =>
    `<div style="flex: 1; padding: 16px 24px; color-scheme: ${theme}; background: Canvas; color: CanvasText">${html}</div>`;
  const page = await browser.newPage({ viewport: { width: 560, height: 120 } });
  await page.setContent(
    `<!doctype html><style>${css}</style><body style="display: flex; height: 100vh; margin: 0; font-family: sans-serif">${themed("light")}${themed("dark")}`,
  );
  await page.screenshot({ path: screenshotOf([heading, colour]) });
}

async function pictureBoard(browser, repository) {
  const board = await startBoard(envFor(repository));
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 880 } });
    await page.goto(board.url);
    await page.locator(".card").first().waitFor();
    await page.screenshot({ ...file("board.png"), fullPage: true });
  } finally {
    board.stop();
  }
}

async function pictureSummary(browser, markdown) {
  const html = micromark(markdown, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] });
  const header = "<header><b>github-actions</b> <span>bot</span> commented</header>";
  const page = await browser.newPage({ viewport: { width: 860, height: 200 } });
  await page.setContent(
    `<!doctype html><style>${COMMENT_STYLE}</style><article>${header}<main>${html}</main></article>`,
  );
  await page.screenshot({ ...file("summary.png"), fullPage: true });
}

const browser = await launchChromium();
const world = await startWorld();
try {
  for (const look of LOOKS) await pictureShop(browser, look);
  const repository = await fillBoard(world);
  await pictureBoard(browser, repository);
  await pictureSummary(browser, world.see(repository.pulls.find(({ title }) => title.includes("sale"))).summary);
} finally {
  await Promise.all([world.stop(), browser.close()]);
}
