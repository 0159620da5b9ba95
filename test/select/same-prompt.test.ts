import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../support/warm-repo.ts";
import { appDoor } from "../world/app-door.ts";
import { actionDoor } from "../world/doors.ts";
import { quickWorld } from "../world/scenario.ts";
import { createShop } from "../world/shop.ts";
import { lines, packageLock } from "./support.ts";

async function promptsFromGit(world, shop, pull) {
  const clone = join(world.github.dir, `${shop.fullName}.git`);
  const local = await cli(clone, ["select", "--show-prompt", "--json", "--base", pull.baseTip, "--head", pull.head]);
  return local.json().prompts;
}

test("GitHub and git give the same prompts, byte for byte", async () => {
  const world = await quickWorld();
  const steps = (count) => lines(count, (line) => `step(${line});`);
  const shop = createShop(world, {
    "old.js": steps(40),
    "long.js": steps(70_000),
    "windows.bat": "echo 1\r\n",
    "package-lock.json": packageLock(3000),
  });
  const pull = shop.open({
    "old.js": null,
    "new.js": steps(41),
    "long.js": steps(74_000),
    "windows.bat": "echo 2\r\n",
    "package-lock.json": packageLock(3001),
    "naïve.txt": Buffer.from("café\n", "latin1"),
    "tool.sh": "#!/bin/sh\n",
  });
  await world.settle(pull);

  const prompts = await promptsFromGit(world, shop, pull);

  expect(prompts.join("")).toMatch(/\+step\(73999\);.*\+caf\uFFFD.*renamed old\.js -> new\.js.*package-3000/s);
  expect(prompts).toHaveLength(2);
  expect(world.model.requests.map(({ prompt }) => prompt).sort()).toEqual(prompts.sort());
});

const refuseArchives = (github) => github.faults.add({ on: "repos/download-tarball-archive", answer: 403 });

test.each([
  ["from an archive, and what that leaves out or rewrites", actionDoor, () => {}, 1],
  ["through the App", appDoor, () => {}, 1],
  ["when no archive can be had", actionDoor, refuseArchives, 0],
  ["when GitHub cuts the list of files short", actionDoor, (github) => (github.limits.treeEntries = 115), 1],
])("the look-up is the same %s", async (_, door, arrange, archives) => {
  const world = await quickWorld(door);
  const pages = Array.from({ length: 110 }, (_, number) => [`pages/${number}.js`, `addTax(${number});\n`]);
  const tax = (rate) => ({ "tax.js": `export function addTax(net) {\n  return net * ${rate};\n}\n` });
  const shop = createShop(world, {
    ...Object.fromEntries(pages),
    ...tax(1),
    ".gitattributes": "hidden/ export-ignore\nversion.js export-subst\n*.bat eol=crlf\n",
    "hidden/latin.js": Buffer.from("addTax('café');\n", "latin1"),
    "hidden/data.bin": Buffer.from("\0 docs/old.md"),
    "version.js": 'addTax("$Format:%H$");\n',
    "copy.js": "addTax(0);\n",
    "link.js": { content: "docs/old.md", mode: "120000" },
    "make.bat": "type docs/old.md\n",
    "docs/old.md": "Old\n",
  });
  const pull = shop.open({ ...tax(2), "docs/old.md": null });
  shop.commit({ "later.js": "addTax();\n" });
  arrange(world.github);
  await world.settle(pull);

  const prompts = await promptsFromGit(world, shop, pull);
  expect(prompts[0]).toContain("addTax is used in 113 untouched files: {copy.js, version.js}; hidden/latin.js; pages/");
  expect(prompts[0]).toContain("docs/old.md is still mentioned in 1 untouched file: make.bat\n");
  expect(prompts[0]).toContain("runs scripts/check-homepage.sh:\n| grep");
  expect(world.model.requests.map(({ prompt }) => prompt)).toEqual(prompts);
  expect(world.github.requests.filter(({ path }) => path.startsWith("/_archives/"))).toHaveLength(archives);
  // With an archive, no page is asked for by itself.
  const asked = world.github.requests.flatMap(({ body }) => body?.query?.match(/object\(oid/g) ?? []);
  expect(asked.length > pages.length).toBe(archives === 0);
});
