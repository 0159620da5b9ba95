// Ordinary slips of the hand, while the board changes by itself. None may decide what was not seen.
import { expect, test } from "vitest";
import { config, style } from "../world/shop.ts";
import { PHONE } from "./chromium.ts";
import { centreOf, inCheck, POSTED, said, short } from "./open-board.ts";

const counts = (pulls) => pulls.map((pull) => said(pull).length);

test("click-hits-what-was-seen: nothing moves under the pointer, and a decision can be undone", async () => {
  const { world, pulls, page, card, button, sees } = await inCheck(["red", "green", "blue"]);
  await button("Approve #3").click();
  await button("Undo #3").click();
  const next = await centreOf(button("Approve #2"));
  await button("Approve #1").click();
  await sees(POSTED, card(pulls[0]));
  await world.settle();
  await card(pulls[0], "done").waitFor();

  expect(await centreOf(button("Approve #2"))).toEqual(next);
  await page.mouse.click(next.x, next.y);
  await sees(POSTED, card(pulls[1]));
  expect(counts(pulls)).toEqual([1, 1, 0]);

  await page.mouse.move(0, 0);
  await page.locator(".gap").waitFor({ state: "detached" });
});

test("click-hits-what-was-seen: on a phone, a button that has just moved takes no tap", async () => {
  const { world, pulls, page, card, button, sees } = await inCheck(["red", "green", "blue"], { device: PHONE });
  await card(pulls[0]).waitFor();
  // The tap comes in the very frame in which the first card leaves, which no test could time from outside.
  await page.evaluate(() => {
    new MutationObserver((_, observer) => {
      if (document.querySelector(".check #card-1")) return;
      observer.disconnect();
      document.querySelector("#card-3 .soft").dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 1 }));
    }).observe(document.body, { childList: true, subtree: true });
  });
  await world.say(pulls[0], "/approve", "maintainer");
  await button("Done 1").waitFor();
  await button("Approve #2").tap();
  await sees(POSTED, card(pulls[1]));
  expect(counts(pulls)).toEqual([0, 1, 0]);
});

test("double-click-is-one-act: on the new commit it only acknowledges, and on Approve it does not undo", async () => {
  const { world, pulls, card, button, sees, dialog } = await inCheck(["red"]);
  const [pull] = pulls;
  await card(pull).locator(".title").click();
  pull.push(style("navy"));
  await world.settle();
  await sees("navy", dialog.getByRole("region", { name: "Since you last saw it" }));
  await sees("Waiting for a reviewer", dialog);

  await button("I have seen the new commit").dblclick({ delay: 60 });
  await button("Approve", dialog).waitFor();
  expect(await dialog.getByText("Approving").count()).toBe(0);
  await button("Approve", dialog).dblclick();
  await sees(POSTED, dialog);
  expect(said(pull)).toEqual([`/approve ${short(pull)}`]);
});

test("typing-approves-nothing: a slow rejection's reply leaves another card's dialog open", async () => {
  const { world, pulls, page, card, button, sees, dialog } = await inCheck(["red", "green"]);
  const slow = Promise.withResolvers();
  world.github.faults.add({ on: "issues/create-comment", meanwhile: () => slow.promise });
  await button("Reject #1").click();
  await page.keyboard.type("Too red");
  await page.keyboard.press("Control+Enter");
  await sees("is being posted", card(pulls[0]));
  await button("Reject #2").click();
  await page.keyboard.type("Not ");
  slow.resolve();
  await sees(POSTED, card(pulls[0]));

  await page.keyboard.type("a brand colour");
  expect(await dialog.getByLabel("Reason").inputValue()).toBe("Not a brand colour");
  expect(await card(pulls[1]).innerText()).not.toContain("Approving");
});

test("push-is-marked: a card that changed says so, even after a reload, and no batch or key approves it", async () => {
  const { world, pulls, page, card, button, sees, dialog } = await inCheck(["red", "green"]);
  const [pushed, other] = pulls;
  await card(pushed).locator(".title").click();
  await page.keyboard.press("Escape");
  pushed.push(style("navy"));
  await world.settle();
  await page.reload();
  await sees(`It has changed: ${short(pushed)} was pushed`, card(pushed, "check"));
  expect(await button("Approve #1").count()).toBe(0);

  await button("Select all").click();
  await sees("#1 is left out, since it has changed");
  await button("Approve 1").click();
  await sees(POSTED, card(other));
  await card(pushed).locator(".title").press("a");
  await sees("navy", dialog.getByRole("region", { name: "Since you last saw it" }));
  expect(counts(pulls)).toEqual([0, 1]);

  await dialog.getByLabel("Note for your approval").fill("Better");
  await page.keyboard.press("Enter");
  await sees(POSTED, dialog);
  expect(said(pushed)).toEqual([`/approve ${short(pushed)}\n\nBetter`]);
});

test("batch-hides-nothing: a card out of view is left out, and a refusal is told", async () => {
  const colours = ["red", "green", "blue", "teal", "navy", "gold"];
  const { world, pulls, page, button, sees } = await inCheck(colours);
  await button("Select all").click();
  pulls[5].edit({ title: "Gold" });
  await button("Gold").waitFor();
  await page.getByLabel("Filter cards").fill("make it");
  await sees("#6 is left out, since it is hidden by the filter");
  await button("Approve 5").click();
  await expect.poll(() => counts(pulls), { timeout: 60_000 }).toEqual([1, 1, 1, 1, 1, 0]);

  pulls[2].comments.at(-1).edit("/approve");
  await world.settle();
  await sees("#3: Your approval did not count", page.getByRole("region", { name: "Decisions that did not count" }));
  await sees("1 selected");
});

test("a decision by keyboard keeps your place in Check, and can be undone by a key", async () => {
  const { world, pulls, page, card, sees } = await inCheck(["red", "green", "blue"]);
  await card(pulls[0]).waitFor();
  for (const key of ["ArrowRight", "a", "u", "ArrowDown", "a"]) await page.keyboard.press(key);
  await sees(POSTED, card(pulls[1]));
  await world.settle();
  await card(pulls[1], "done").waitFor();

  for (const key of ["a", "ArrowDown"]) await page.keyboard.press(key);
  expect(await page.locator(":focus").innerText()).toBe("Make it blue");
  expect(await page.getByText("Approving").count()).toBe(0);
  expect(counts(pulls)).toEqual([0, 1, 0]);
});

test("Approve is not offered on your own pull request, unless the config allows it", async () => {
  const { pulls, card, button, sees, dialog } = await inCheck(["red"], { login: "author" });
  await sees("someone else must approve it", card(pulls[0]));
  expect(await button("Approve #1").count()).toBe(0);
  await card(pulls[0]).locator(".title").click();
  await button("Reject…", dialog).waitFor();
  expect(await button("Approve", dialog).count()).toBe(0);

  const alone = await inCheck(["red"], { login: "author" }, config("approval:", "  allow-author: true"));
  await alone.button("Approve #1").waitFor();
});
