import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { cleanEnv, project } from "../support/repo.ts";
import { launchChromium } from "./chromium.ts";

test("the demo opens a filled board, where the gate answers a decision", async () => {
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
  await page.getByRole("button", { name: "Approve #2" }).click();
  await page.locator(".done #card-2").waitFor();

  demo.kill("SIGINT");
  expect(await ended).toEqual([0, null]);
});
