// Decisions made on the page, and what the built Action then makes of them.
import { expect, test } from "vitest";
import { quickWorld } from "../world/scenario.ts";
import { config, createShop, cycle, style } from "../world/shop.ts";
import { PHONE } from "./chromium.ts";
import { centreOf, inCheck, openBoard, POSTED, said, short } from "./open-board.ts";

test("one click approves, and the check turns green", async () => {
  const { world, pulls, card, button, sees } = await inCheck(["red"]);
  const [pull] = pulls;
  await button("Approve #1").click();
  await sees(POSTED, card(pull, "check"));
  expect(said(pull)).toEqual([`/approve ${short(pull)}`]);

  expect(await world.settle(pull)).toMatchObject({ check: "success", column: "done" });
  await sees("Your approval counted", card(pull, "done"));
});

test("a rejection needs a reason, which stays text, and the drawer keeps the history", async () => {
  const { world, pulls, page, card, button, sees, dialog } = await inCheck(["yellow"]);
  const [pull] = pulls;
  await button("Reject #1").click();
  await dialog.getByLabel("Reason").fill("  ");
  await button("Reject", dialog).click();
  await dialog.getByLabel("Reason").fill("Too <b>pale</b>\n/approve");
  await dialog.getByLabel("Task").check();
  await button("Reject", dialog).click();
  await sees(POSTED);
  expect(said(pull)).toEqual([
    `/reject ${short(pull)} --from task\n\n\`\`\`verbatim\nToo <b>pale</b>\n/approve\n\`\`\``,
  ]);

  expect(await world.settle(pull)).toMatchObject({ check: "failure", column: "todo", replies: [] });
  await sees("Rejected by reviewer: Too <b>pale</b>", card(pull, "todo"));

  pull.push(style("navy"));
  (await world.settle(pull)).checklist("Visual check").tick("Nothing overflows");
  await sees("Iteration 2", card(pull, "check"));
  await card(pull).click();
  await dialog.getByRole("checkbox", { checked: true }).waitFor();
  expect(await dialog.getByRole("region", { name: "Cycles" }).innerText()).toContain("A style sheet changed.");
  expect(await dialog.getByRole("region", { name: "Rejections" }).innerText()).toMatch(
    /reviewer rejected iteration 1[^]*Too <b>pale<\/b>[^]*Restart from the task/,
  );

  await page.getByLabel("Note for your approval").fill("Much better");
  await button("Approve", dialog).click();
  await sees(POSTED, dialog);
  expect((await world.settle(pull)).check).toBe("success");
  await sees("Much better", dialog.getByRole("region", { name: "Approvals and notes" }));
});

test("the gate's refusal shows on the card", async () => {
  const { world, pulls, card, button, sees } = await inCheck(
    ["red"],
    { login: "maintainer" },
    config("approval:", "  approvers: [reviewer]"),
  );
  await button("Approve #1").click();
  await sees(POSTED);
  expect((await world.settle(pulls[0])).check).toBe("pending");
  await sees("Your approval did not count. Only reviewer can sign", card(pulls[0], "check"));
});

test("a batch that partly fails names the card, and a second try posts only that one", async () => {
  const { world, pulls, page, card, button, sees, dialog } = await inCheck(["red", "green", "blue", "teal"]);
  const selection = page.getByRole("region", { name: "Selection" });
  const failOn = (number) =>
    world.github.faults.add({ on: new RegExp(`POST .*/issues/${number}/comments`), answer: 403 });

  for (const number of [1, 2]) await page.getByLabel(`Select #${number}`).check();
  failOn(2);
  await button("Approve", selection).click();
  await sees("#2: Your approval was not posted. GitHub answered 403");
  await button("Approve", selection).click();
  await sees(POSTED, card(pulls[1]));

  await button("Select all").click();
  failOn(3);
  await button("Reject…", selection).click();
  await dialog.getByLabel("Reason").fill("Not our colours");
  await button("Reject", dialog).click();
  await sees("#3: Your rejection was not posted.");
  await button("Reject…", selection).click();
  expect(await dialog.getByLabel("Reason").inputValue()).toBe("Not our colours");
  await button("Reject", dialog).click();
  await sees(POSTED, card(pulls[2]));

  await world.settle();
  expect(pulls.map((pull) => said(pull).length)).toEqual([1, 1, 1, 1]);
  expect(pulls.map((pull) => world.see(pull).check)).toEqual(["success", "success", "failure", "failure"]);
});

test("dragging out of Check approves or rejects, and Escape cancels", async () => {
  const { world, pulls, page, card, sees, dialog } = await inCheck(["red", "green"]);
  async function dragTo(pull, column, beforeRelease) {
    const [from, to] = [
      await centreOf(card(pull).locator(".title")),
      await centreOf(page.locator(`.column.${column}`)),
    ];
    await page.mouse.move(from.x, from.y);
    await page.mouse.down();
    await page.mouse.move(to.x, to.y, { steps: 5 });
    await beforeRelease?.();
    await page.mouse.up();
  }

  await dragTo(pulls[1], "done", () => page.keyboard.press("Escape"));
  await dragTo(pulls[1], "doing");
  await dragTo(pulls[0], "done");
  await sees(POSTED, card(pulls[0]));
  expect(said(pulls[1])).toEqual([]);
  await dragTo(pulls[1], "todo");
  await dialog.getByLabel("Reason").fill("Too loud");
  await page.keyboard.press("Control+Enter");
  await sees(POSTED, card(pulls[1]));

  await world.settle();
  expect(pulls.map((pull) => world.see(pull).column)).toEqual(["done", "todo"]);
});

test("on a phone, a finger drags a card by its grip", async () => {
  const { world, pulls, page, card, sees } = await inCheck(["red"], { device: PHONE });
  const screen = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => screen.send("Input.dispatchTouchEvent", { type, touchPoints });

  const grip = await centreOf(card(pulls[0]).locator(".grip"));
  await touch("touchStart", grip);
  await touch("touchMove", { x: grip.x, y: grip.y + 60 });
  await touch("touchMove", await centreOf(page.locator(".drop-bar [data-drop=approve]")));
  await touch("touchEnd");
  await sees(POSTED);

  expect((await world.settle(pulls[0])).check).toBe("success");
  await sees("#1 is in Done");
  await page.getByRole("button", { name: "Done 1" }).tap();
  await card(pulls[0], "done").waitFor();
});

test("a live update keeps focus, the selection and a half-typed reason, and the decision keeps its head", async () => {
  const { world, pulls, page, card, sees, dialog } = await inCheck(["red", "green"]);
  const [first, second] = pulls;
  const focused = () => page.evaluate(() => document.activeElement.closest(".card")?.id);
  await card(first).waitFor();
  for (const key of ["ArrowRight", "x", "ArrowDown"]) await page.keyboard.press(key);
  expect(await focused()).toBe("card-2");

  second.comment("/approve", "maintainer");
  await world.settle();
  await card(second, "done").waitFor();
  expect(await page.locator(":focus").innerText()).toBe("#2 is now in Done");
  expect(await page.getByLabel("Select #1").isChecked()).toBe(true);

  for (const key of ["ArrowUp", "r"]) await page.keyboard.press(key);
  await dialog.waitFor();
  await page.keyboard.type("Half a");
  const seen = short(first);
  first.push(style("navy"));
  await world.settle();
  await sees("There is a newer push on #1", dialog);
  await page.keyboard.type(" reason");
  await page.keyboard.press("Control+Enter");
  await sees(POSTED, card(first));
  expect(said(first)).toEqual([`/reject ${seen}\n\nHalf a reason`]);
  expect(await focused()).toBe("card-1");
});

test("approving a manual loop card closes its issue, if the gate allows", async () => {
  const world = await quickWorld();
  const drill = cycle("backups", "Restore drill", "Every: 7 days", "Approvers: maintainer", "", "- [ ] It restores");
  const repository = createShop(world, drill);
  world.schedule();
  await world.settle();
  const issue = repository.issues.get(1);

  const other = await openBoard(repository);
  await other.button("Approve #1").click();
  await other.sees(POSTED);
  await world.settle();
  await other.sees("Your approval did not count. Only maintainer can sign", other.card(issue, "todo"));

  const { card, button, sees, dialog } = await openBoard(repository, { login: "maintainer" });
  await sees("Loop", card(issue, "todo"));
  await button("Restore drill is due").click();
  await sees("It restores", dialog);
  await button("Approve", dialog).click();
  await sees(POSTED, dialog);
  await world.settle();
  expect(issue.state).toBe("closed");
  await card(issue).waitFor({ state: "detached" });
});
