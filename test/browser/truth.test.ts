// What the page says of itself and of a decision, when GitHub is slow or things change afterwards.
import { expect, onTestFinished, test } from "vitest";
import { style } from "../world/shop.ts";
import { PHONE } from "./chromium.ts";
import { inCheck, POSTED, said, short } from "./open-board.ts";

test("lost-reply-is-not-denied: it may have been posted until the board knows, and is never posted twice", async () => {
  const { world, pulls, page, card, button, sees } = await inCheck(["red", "green", "blue"]);
  const { faults } = world.github;
  const looking = faults.add({ on: ({ body }) => /comments\(last: ?50/.test(body?.query), times: Infinity });
  faults.add({ on: "issues/create-comment", answer: "hang-up", after: true });
  await button("Approve #1").click();
  await sees("Your approval may have been posted", card(pulls[0]));
  expect(await button("Approve #1").count()).toBe(0);
  looking.clear();
  await world.settle();
  await sees("Your approval counted", card(pulls[0], "done"));

  faults.add({ on: "issues/create-comment", answer: 502 });
  await button("Approve #2").click();
  await sees("Your approval may have been posted", card(pulls[1]));
  await sees("Your approval was not posted", card(pulls[1]));

  // The reply of the board's own server can be lost too.
  const loseReply = (route) =>
    route.fetch({ headers: { origin: new URL(page.url()).origin } }).then(() => route.abort());
  await page.route("**/decisions", loseReply, { times: 1 });
  await button("Approve #3").click();
  await sees(POSTED, card(pulls[2]));
  expect(pulls.map((pull) => said(pull).length)).toEqual([1, 0, 1]);
});

test("hang-is-not-live: the page is marked stale, and is live again once GitHub answers", async () => {
  const { world, page, sees } = await inCheck(["red"]);
  await sees("Live ·");
  const hang = Promise.withResolvers();
  onTestFinished(hang.resolve);
  world.github.faults.add({ meanwhile: () => hang.promise, times: Infinity });
  await sees("Stale, as of", page.locator(".live"));
  await sees("GitHub is not answering");
  hang.resolve();
  await sees("Live ·");
});

test("reason-arrives-as-typed: fences and mail headers stay, and the limit is shown before posting", async () => {
  const { world, pulls, page, card, button, sees, dialog } = await inCheck(["red", "green"]);
  const reasons = [
    "Use this:\n```css\n/* darker */\n```",
    "The mail is wrong:\nFrom: a@example.com\nTo: b@example.com\n/reject is no command",
  ];
  await button("Reject #1").click();
  await page.keyboard.insertText("x".repeat(2400));
  await sees("2,400 of at most 2,000 characters", dialog);
  await page.keyboard.press("Control+Enter");
  expect(await dialog.getByLabel("Reason").inputValue()).toHaveLength(2400);
  await page.keyboard.press("Escape");

  for (const [n, reason] of reasons.entries()) {
    await button(`Reject #${n + 1}`).click();
    await dialog.getByLabel("Reason").fill(reason);
    await button("Reject", dialog).click();
  }
  for (const pull of pulls) await sees(POSTED, card(pull));
  expect(said(pulls[0])).toEqual([`/reject ${short(pulls[0])}\n\n${reasons[0]}`]);
  await world.settle();
  for (const [n, reason] of reasons.entries()) {
    await card(pulls[n], "todo").locator(".title").click();
    expect(await dialog.getByRole("region", { name: "Rejections" }).locator("blockquote").textContent()).toBe(reason);
    await page.keyboard.press("Escape");
  }
});

test("notes-follow-the-gate: through a reload, a dropped approval, and a rejection of an old head", async () => {
  const { world, pulls, page, card, button, sees, dialog } = await inCheck(["red", "green"]);
  const [approved, rejected] = pulls;
  await button("Approve #1").click();
  await page.reload();
  await sees(POSTED, card(approved));
  await page.reload();
  await sees(POSTED, card(approved));
  await world.settle();
  await sees("Your approval counted", card(approved, "done"));
  await world.say(approved, "/reject Too red", "maintainer");
  await sees("Your approval no longer counts", card(approved, "todo"));

  await button("Reject #2").click();
  const seen = short(rejected);
  rejected.push(style("navy"));
  await world.settle();
  await dialog.getByLabel("Reason").fill("Too green");
  await button("Reject", dialog).click();
  await sees(POSTED, card(rejected));
  await world.settle();
  await sees(`Your rejection was for ${seen}, not for the newer commit`, card(rejected, "check"));
});

test("an error is in a person's words, and stays in view on a phone", async () => {
  const { world, pulls, page, card } = await inCheck(["red", "green", "blue"], { device: PHONE });
  await card(pulls[0]).waitFor();
  await page.locator(".chart").last().scrollIntoViewIfNeeded();
  world.github.faults.add({ answer: 403, times: Infinity });
  const alert = page.getByRole("alert");
  expect(await alert.innerText()).toMatch(/^GitHub answered 403: Refused by the stand-in. Your token must/);
  const { y, height } = await alert.boundingBox();
  expect(y).toBeGreaterThan(0);
  expect(y + height).toBeLessThan(PHONE.viewport.height);
});
