export const CYCLES = ".claude/verify-cycles";
export const CONFIG = ".github/verify-cycles.yml";

/** A cycle's file, to spread into a repository's files. */
export const cycle = (id, title, ...lines) => ({ [`${CYCLES}/${id}.md`]: `# ${title}\n\n${lines.join("\n")}\n` });

export const config = (...lines) => ({ [CONFIG]: `${lines.join("\n")}\n` });

export const page = (heading) => ({ "site/index.html": `<h1>${heading}</h1>\n` });
export const brokenPage = { "site/index.html": "<p>Sale</p>\n" };
/** The copied Action, as one that passes whatever it is given. */
export const gutted = { ".github/actions/verify-cycles/bundled-action": "// gutted\n" };
export const style = (colour) => ({ "site/style.css": `h1 { color: ${colour}; }\n` });
export const readme = (text) => ({ "README.md": `# Shop\n\n${text}\n` });

/** A small site with an automated cycle, `homepage`, and a manual one, `visual-check`. */
export const shop = {
  ...readme("We sell things."),
  ...page("Welcome"),
  ...style("black"),
  "scripts/check-homepage.sh": `#!/bin/sh
grep -q '<h1>' site/index.html || { echo "site/index.html has no heading"; exit 1; }
echo "The heading is there"
`,
  ...cycle("homepage", "Homepage renders", "Run: ./scripts/check-homepage.sh", "When: The homepage's markup changes"),
  ...cycle(
    "visual-check",
    "Visual check",
    "When: Styles or layout change",
    "",
    "- [ ] Text is readable in both themes",
    "- [ ] Nothing overflows on a phone",
  ),
};

const RELEVANT = {
  homepage: { file: "site/index.html", run: "The homepage's markup changed.", skip: "No markup changed." },
  "visual-check": { file: "site/style.css", run: "A style sheet changed.", skip: "No styles changed." },
};

/** The stand-in model's part: each of the shop's cycles is relevant if its file is changed. Others always are. */
function decide(id, prompt) {
  if (!(id in RELEVANT)) return "run";
  const { file, run, skip } = RELEVANT[id];
  const isChanged = prompt.split("\n").some((line) => line.startsWith("=== ") && line.includes(file));
  return isChanged ? { decision: "run", reason: run, file } : { decision: "skip", reason: skip };
}

/** The shop, with `files` added or replaced, and a model that knows it. */
export function createShop(world, files = {}, options = {}) {
  world.model.decide = decide;
  return world.createRepository({ ...shop, ...files }, options);
}

/** A pull request on the shop that changes a style sheet, once it waits for its checklist. It starts no command. */
export async function waitingPull(world, files = {}, options = {}) {
  const pull = createShop(world, files, options).open(style("red"));
  await world.settle();
  return pull;
}
