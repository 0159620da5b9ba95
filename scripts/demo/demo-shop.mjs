// The demo's shop, whose commands leave evidence. Its screenshots are taken beforehand, so the demo needs no browser.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { cycle } from "../../test/world/shop.ts";

/** Each heading and colour that the demo gives the page. `npm run pictures` takes a screenshot of each. */
export const LOOKS = [
  ["", "yellow"],
  ["Sale", "yellow"],
  ["Sale", "darkorange"],
  ["Welcome", "silver"],
  ["Welcome", "teal"],
  ["Welcome", "navy"],
];
const nameOf = (look) => `${look.filter(Boolean).join("-").toLowerCase()}.png`;
export const screenshotOf = (look) => join(import.meta.dirname, "screenshots", nameOf(look));

/** A script whose one test fails if `check` prints anything, and which reports as a test runner would. */
export const testScript = (name, file, check, message) => `#!/bin/sh
mkdir -p out
line=$(${check})
failure=\${line:+"<failure message='${message}'>at ${file}:$line</failure>"}
echo "<testsuite><testcase name='${name}'>$failure</testcase></testsuite>" > out/junit.xml
test -z "$line" || { echo "${message}"; exit 1; }
`;

export const demoShop = () => ({
  ...Object.fromEntries(
    LOOKS.map((look) => [`stand-in/${nameOf(look)}`, { content: readFileSync(screenshotOf(look)) }]),
  ),
  "scripts/screenshot.sh": `#!/bin/sh
# A stand-in for a browser: it picks the screenshot that was taken of this heading and colour.
look=$(sed -n 's/<h1>\\(.*\\)<.*/\\1-/p; s/.*color: \\(.*\\);.*/\\1/p' site/index.* site/*.css | tr -d '\\n' | tr A-Z a-z)
mkdir -p out && cp "stand-in/$look.png" out/homepage.png
`,
  "scripts/check-homepage.sh": testScript(
    "the homepage has a heading",
    "site/index.html",
    "grep -q '<h1>' site/index.html || echo 1",
    "site/index.html has no heading",
  ),
  ...cycle(
    "homepage",
    "Homepage renders",
    "Run: ./scripts/check-homepage.sh",
    "Report: out/junit.xml",
    "When: The homepage's markup changes",
  ),
  ...cycle(
    "visual-check",
    "Visual check",
    "Run: ./scripts/screenshot.sh",
    "Show: out/homepage.png",
    "When: Styles or layout change",
    "",
    "- [ ] Text is readable in both themes",
    "- [ ] Nothing overflows on a phone",
  ),
});
