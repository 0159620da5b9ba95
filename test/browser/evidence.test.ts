import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { screenshotOf } from "../../scripts/demo/demo-shop.mjs";
import { quickWorld } from "../world/scenario.ts";
import { config, cycle } from "../world/shop.ts";
import { PHONE } from "./chromium.ts";
import { openBoard } from "./open-board.ts";

const RAN = "document.title = localStorage.ran = 'ran'";
const HTML = `<script>${RAN}</script><img src=x onerror="${RAN}">`;
const SVG = `<svg xmlns="http://www.w3.org/2000/svg" onload="${RAN}"><script>${RAN}</script></svg>`;
const PNG = readFileSync(screenshotOf(["Welcome", "navy"]));
const MADE = {
  "made/a.png": { content: PNG },
  "made/b.html": HTML,
  "made/c.svg": SVG,
  "made/d <img src=x>.png": SVG,
  "made/e.gif": `GIF89a${HTML}`,
};

async function opened(run, files = {}) {
  const world = await quickWorld();
  const labels = [`Run: ${run}`, "Show: out", "Report: junit.xml", "Paths: made"];
  const repository = world.createRepository({
    ...cycle("look", "Visual check", ...labels, "", "- [ ] Readable"),
    ...config("carry-over: true"),
  });
  const pull = repository.open({ ...MADE, ...files });
  await world.settle();
  const board = await openBoard(repository);
  await board.card(pull).locator(".title").click();
  const shown = board.dialog.getByRole("region", { name: "Files from Visual check" });
  return { world, pull, shown, artifacts: repository.actions.artifacts, ...board };
}
const widthOf = (shown) =>
  shown
    .locator("img")
    .first()
    .evaluate((img) => img.naturalWidth);

test("an opened card shows the failing tests and the pictures, and no HTML or SVG from a job runs", async () => {
  const report = `<testsuite><testcase name="&lt;b>total"><failure message="&lt;img src=x> is 4">made/b.html:7</failure></testcase></testsuite>`;
  const { page, board, dialog, shown, artifacts } = await opened("cp -r made out; cp report junit.xml; exit 1", {
    report,
  });
  expect(await dialog.getByRole("list", { name: "Failing tests" }).innerText()).toMatch(
    /^<b>total made\/b.html:7\s+<img src=x> is 4$/,
  );
  await expect.poll(() => widthOf(shown)).toBe(PNG.readUInt32BE(16));
  expect(await shown.locator("figcaption").allInnerTexts()).toEqual([
    "out/a.png",
    ...["b.html", "c.svg", "d <img src=x>.png"].map((name) => `out/${name} is shown only on GitHub.`),
    "out/e.gif",
  ]);

  // Nor if the reviewer is led to a file's own address.
  const answers = [];
  for (const position of [1, 2, 3, 4]) {
    const answer = await page.goto(`${board.url}shown/${artifacts[0].id}/${position}`);
    answers.push(`${answer.status()} ${answer.headers()["content-type"].split(";")[0]}`);
    expect(await page.title()).not.toBe("ran");
  }
  expect(answers).toEqual([...Array(3).fill("404 application/json"), "200 image/gif"]);
  await page.goto(board.url);
  expect(await page.evaluate(() => localStorage.ran)).toBeUndefined();

  // Nor in the page that GitHub keeps.
  const kept = await page.context().browser().newPage();
  await kept.setContent(String(artifacts[0].bytes));
  expect([await kept.title(), await widthOf(kept)]).toEqual(["Visual check", PNG.readUInt32BE(16)]);
  await kept.close();
});

test("on a phone, the pictures come straight after the boxes", async () => {
  const { page, dialog, shown } = await opened("cp -r made out");
  await page.setViewportSize(PHONE.viewport);
  await shown.locator("img").first().waitFor();
  await dialog.locator(".file").first().waitFor();
  const topOf = async (name) => (await dialog.getByRole("region", { name }).boundingBox()).y;
  const tops = await Promise.all(["Checklists", "Files from", "Cycles", "Changed files"].map(topOf));
  expect(tops).toEqual(tops.toSorted((a, b) => a - b));
});

test("a push takes the pictures away, a carried pass says whose they are, and lost ones get a message", async () => {
  const { world, pull, shown, sees, artifacts } = await opened("cp -r made out");
  await shown.locator("img").first().waitFor();
  const tested = pull.head.slice(0, 12);
  pull.push({ "README.md": "A typo\n" });
  await shown.waitFor({ state: "detached" });
  await world.settle();
  await sees(`These are from the earlier commit ${tested}`, shown);

  pull.push({ "made/f.txt": "more\n" });
  const add = artifacts.push.bind(artifacts);
  artifacts.push = (artifact) => add({ ...artifact, expired: true });
  await world.settle();
  await sees("GitHub no longer has these files", shown);
  expect(await shown.locator("img").count()).toBe(0);
});
