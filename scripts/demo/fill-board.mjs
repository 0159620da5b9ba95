// Two days in a shop's repository, for the board to show. The built Action judges every pull request here.

import { DAY, HOUR, MINUTE } from "../../src/base/duration.ts";
import { brokenPage, createShop, cycle, page, readme, style } from "../../test/world/shop.ts";
import { demoShop, testScript } from "./demo-shop.mjs";

const prices = (text) => ({ "shop/prices.csv": text });

const MORE_CYCLES = {
  ...prices("mug,12\n"),
  "scripts/check-prices.sh": testScript(
    "every product has a price",
    "shop/prices.csv",
    "grep -nv ',[1-9][0-9]*$' shop/prices.csv | head -1 | cut -d: -f1",
    "Every price must be a whole number above zero",
  ),
  ...cycle("prices", "Price list", "Run: ./scripts/check-prices.sh", "Report: out/junit.xml", "Paths: shop/prices.csv"),
  ...cycle(
    "legal",
    "Legal wording",
    "Paths: site/terms.html",
    "",
    "- [ ] The returns period matches the one in `README.md`",
    "- [ ] Nothing is promised that support cannot do",
  ),
  ...cycle("backups", "Restore drill", "Every: 7 days", "", "- [ ] Last night's backup restores on staging"),
};

export async function fillBoard(world) {
  const people = { author: "write", agent: "write", reviewer: "write", maintainer: "maintain", admin: "admin" };
  const repository = createShop(world, { ...demoShop(), ...MORE_CYCLES }, { people });
  const open = (title, changes, by = "agent", more = {}) => repository.open(changes, { title, by, ...more });
  const pass = async (ms) => {
    await world.settle();
    world.github.advance(ms);
  };

  world.schedule();
  await pass(MINUTE);
  const terms = open("Extend returns to 60 days", { "site/terms.html": "<p>60 days</p>\n" }, "author", {
    body: "Support asked for this, since most late returns are gifts.",
  });
  await pass(DAY);
  const sale = open("Announce the winter sale", { ...brokenPage, ...style("yellow") }, "agent", {
    body: "The sale starts on Monday.\n\n- The heading now reads **Sale**.\n- Its colour is set in `site/style.css`.",
  });
  await pass(HOUR);
  sale.push(page("Sale"));
  const contrast = open("Soften the heading's colour", style("silver"));
  await pass(3 * HOUR);
  sale.comment("/reject Yellow on white is unreadable in the light theme", "reviewer");
  contrast.comment("/reject The contrast is below 4.5:1. Try a darker grey", "maintainer");
  const rebrand = open("Use the new brand colour", style("teal"), "author");
  await pass(2 * HOUR);
  sale.push(style("darkorange"));
  rebrand.comment("/approve\nChecked on a phone and a laptop", "reviewer");
  const teapot = open("Add the teapot to the catalogue", prices("mug,12\nteapot,\n"));
  await pass(5 * HOUR);
  teapot.push(prices("mug,12\nteapot,0\n"));
  world.see(sale).checklist("Visual check").tick("Text is readable");
  world.see(terms).checklist("Legal wording").tick("returns period");
  open("Try a two-column homepage", page("Two columns"), "author", { draft: true });
  open("Explain how to run the shop locally", readme("Open site/index.html."));
  open("Match the heading to the logo", style("navy"), "agent", {
    body: "The logo is navy, and the heading was black.",
  });
  await pass(25 * MINUTE);
  return repository;
}
