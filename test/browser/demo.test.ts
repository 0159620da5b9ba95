import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { cleanEnv, project } from "../support/repo.ts";
import { launchChromium } from "./chromium.ts";

test("the demo opens a filled board, where every link leads somewhere and the gate answers a decision", async () => {
  const demo = spawn(process.execPath, ["scripts/demo.mjs", "--board"], { cwd: project, env: cleanEnv });
  const ended = once(demo, "close");
  onTestFinished(() => void demo.kill());
  let output = "";
  for (const stream of [demo.stdout, demo.stderr]) stream.on("data", (text) => (output += text));
  await expect.poll(() => demo.exitCode !== null || output.includes("Ctrl-C"), { timeout: 280_000 }).toBe(true);
  expect(output).toContain("The board is at");

  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(/http:\S+/.exec(output)[0]);
  await page.locator(".card").first().waitFor();
  expect(await page.locator(".column .count").allInnerTexts()).toEqual(["2", "2", "3", "2"]);
  const [links, pictures, failures] = [new Set(), [], []];
  for (const title of await page.locator(".card .title").all()) {
    await title.click();
    await page.locator("dialog :is(.file, .prose)").first().waitFor();
    await expect.poll(() => page.getByText(/^Reading/).count(), { timeout: 60_000 }).toBe(0);
    expect(await page.getByRole("button", { name: "Try again" }).count()).toBe(0);
    for (const url of await page.locator("dialog a").evaluateAll((all) => all.map(({ href }) => href))) links.add(url);
    for (const img of await page.locator("dialog img").all())
      pictures.push(await img.evaluate((img) => img.decode().then(() => img.naturalWidth)));
    failures.push(...(await page.locator("dialog .failures strong").allInnerTexts()));
    await page.keyboard.press("Escape");
  }
  expect([pictures, failures]).toEqual([[560, 560, 560, 560], ["every product has a price"]]);
  for (const kind of ["/pull/", "/issues/", "/job/", "/artifacts/"]) expect([...links].join()).toContain(kind);
  for (const url of links) expect([url, (await fetch(url)).status]).toEqual([url, 200]);

  await page.getByRole("button", { name: "Approve #2" }).click();
  await page.locator(".done #card-2").waitFor();

  demo.kill("SIGINT");
  expect(await ended).toEqual([0, null]);
});
