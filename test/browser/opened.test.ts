// What an opened card shows, and what can be done in it.
import { expect, test } from "vitest";
import { quickWorld } from "../world/scenario.ts";
import { config, createShop, cycle, page as homepage, readme, style } from "../world/shop.ts";
import { PHONE } from "./chromium.ts";
import { inCheck, openBoard, POSTED } from "./open-board.ts";

async function opened(changes, details, options) {
  const world = await quickWorld();
  const repository = createShop(world);
  const pull = repository.open(changes, details);
  await world.settle();
  const board = await openBoard(repository, options);
  await board.card(pull).locator(".title").click();
  return { world, repository, pull, region: (name) => board.dialog.getByRole("region", { name }), ...board };
}

test("a card shows its description, its commands and its files, and loads a large diff on demand", async () => {
  const changes = {
    ...readme("More"),
    ...homepage("Sale"),
    ...style("red"),
    "big.txt": `${"line\n".repeat(900)}the end\n`,
  };
  const { region, button, sees } = await opened(changes, { body: "For the **sale**" }, { device: PHONE });
  await sees("sale", region("Description").locator("strong"));
  expect(await region("Cycles").innerText()).toMatch(
    /Homepage renders[^]*passed[^]*\$ \.\/scripts\/check-homepage\.sh/,
  );
  const files = region("Changed files");
  expect(await files.locator(".file").first().innerText()).toMatch(/site\/style\.css[^]*Visual check[^]*black[^]*red/);

  expect(await files.innerText()).not.toContain("the end");
  await button("Load the diff of big.txt").tap();
  await sees("the end", files);
});

test("a card shows what changed since its reader rejected it, and nothing for a rebase", async () => {
  const { world, repository, pull, region, sees } = await opened({ ...style("red"), ...readme("More") });
  await world.say(pull, "/reject Too red");
  repository.commit({ "other.txt": "From someone else\n" });
  pull.rebase();
  await world.settle();
  await sees("was pushed since you saw it");
  await sees("The change is the same", region("Since you rejected"));

  pull.push(style("navy"));
  await world.settle();
  await sees("navy", region("Since you rejected"));
  expect(await region("Since you rejected").locator(".path").allInnerTexts()).toEqual(["site/style.css"]);
});

test("under require-ticks, boxes are ticked in the card, beside the checklist's prose, before it can be approved", async () => {
  const visual = cycle(
    "visual-check",
    "Visual check",
    "When: always",
    "",
    "Open it in *both* themes.",
    "Then zoom in.",
    "",
    "- [ ] Readable",
    "  - [ ] At night",
  );
  const files = { ...visual, ...config("approval:", "  require-ticks: true") };
  const { world, pulls, button, sees, dialog } = await inCheck(["red"], {}, files);
  await button("Tick and approve #1").click();
  await sees("Open it in both themes.", dialog);
  expect(await dialog.innerText()).toContain("themes.\nThen zoom in.");
  expect(await button("Approve", dialog).isDisabled()).toBe(true);

  world.github.faults.add({ on: "write", answer: 403 });
  await dialog.getByText("Readable").click();
  await sees("The box could not be ticked", dialog);
  expect(await dialog.getByRole("checkbox", { checked: true }).count()).toBe(0);

  for (const name of ["Readable", "At night"]) await dialog.getByRole("checkbox", { name }).check();
  await button("Approve", dialog).click();
  await sees(POSTED, dialog);
  expect(await dialog.getByLabel("Note for your approval").isDisabled()).toBe(true);
  expect((await world.settle(pulls[0])).check).toBe("success");
});

test("markup in a description, a file's name or its lines is shown, and neither runs nor loads", async () => {
  const markup = '<img src="icon.svg" onerror="document.title = 1"><script>document.title = 1</script>';
  const body = `${markup}\n\n![Logo](https://example.com/logo.png) [one](javascript:1) [two](board) ![three](icon.svg)`;
  const { page, dialog, region, sees } = await opened(
    { ...style("red"), [`${markup.replace("/", "")}.svg`]: markup },
    { body },
  );
  await sees(markup, region("Description"));
  await sees(markup, region("Changed files").locator(".diff"));
  await sees("<img", region("Changed files").locator(".path"));
  expect(await dialog.locator("img, script, [onerror], [style]").count()).toBe(0);
  const links = await region("Description")
    .locator("a")
    .evaluateAll((all) => all.map(({ href }) => href));
  expect(links).toEqual(["https://example.com/logo.png"]);
  expect(await page.title()).toContain("acme/shop");
});

test("loop-card-can-be-acted-on: its command, exit code, time, log and what to do, and the filter finds it", async () => {
  const world = await quickWorld();
  const repository = createShop(world, {
    ...cycle("links", "Links work", "Every: 1 day", "Run: echo dead link; exit 3"),
    ...cycle("backups", "Restore drill", "Every: 7 days", "", "- [ ] It restores"),
  });
  world.schedule();
  await world.settle();
  const { page, button, sees, dialog } = await openBoard(repository);
  await button("Links work fails on the default branch").click();
  await sees("$ echo dead link; exit 3", dialog);
  const cycles = dialog.getByRole("region", { name: "Cycles" });
  expect(await cycles.innerText()).toMatch(/exit code 3[^]*Output\s+dead link/);
  expect(await cycles.locator("time").getAttribute("datetime")).toContain(world.github.now.slice(0, 4));
  expect(await cycles.getByRole("link", { name: "Log" }).getAttribute("href")).toContain("/actions/runs/");
  await sees("Fix it on the default branch. This closes at its next pass, or comment /verify", dialog);
  await page.keyboard.press("Escape");

  for (const [words, count] of [
    ["loop", 2],
    ["backups", 1],
  ]) {
    await page.getByLabel("Filter cards").fill(words);
    await expect.poll(() => page.locator(".card").count()).toBe(count);
  }
  await button("Restore drill is due").click();
  await dialog.getByRole("checkbox", { name: "It restores" }).check();
  const due = [...repository.issues.values()].find(({ title }) => title.includes("due"));
  await expect.poll(() => due.body, { timeout: 60_000 }).toContain("- [x] It restores");
});
