// Scores the configured model on labelled commits, through the code that `select` and the Action use.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { describeProblem, messageOf, UserError } from "../src/base/problem.ts";
import { changedPaths } from "../src/change/change.ts";
import { readGitChange } from "../src/change/git-change.ts";
import { diskTree } from "../src/change/local-trees.ts";
import { loadCycles } from "../src/rules/cycles/load-cycles.ts";
import { matchPaths } from "../src/rules/globs/match-paths.ts";
import { hasModel, NO_MODEL } from "../src/select/model/settings.ts";
import { selectCycles, showPrompts } from "../src/select/select-cycles.ts";

const USAGE = "Usage: npm run eval -- --clones DIR [--set DIR] [--json]";

function findClone(clones, repo) {
  const names = [repo.replace("/", "__"), repo, repo.split("/")[1]];
  const isClone = (dir) => existsSync(join(dir, ".git")) || existsSync(join(dir, "HEAD"));
  const found = names.map((name) => resolve(clones, name)).find(isClone);
  if (found) return found;
  throw new UserError(`There is no clone of ${repo}.`, `Clone it, with its history, as ${join(clones, names[0])}.`);
}

/** Reads the whole set first, so that a missing clone or commit costs no request. */
async function readCases(set, clones) {
  const folders = readdirSync(set).filter((name) => existsSync(join(set, name, "cases.jsonl")));
  if (folders.length === 0) throw new UserError(`No folder in ${set} has a cases.jsonl.`, "Check --set.");
  const cases = [];
  for (const folder of folders.sort().map((name) => resolve(set, name))) {
    const { cycles, problems } = await loadCycles(diskTree(folder), ["cycles"]);
    for (const problem of problems) console.error(describeProblem(problem));
    const globs = JSON.parse(readFileSync(join(folder, "globs.json"), "utf8"));
    for (const line of readFileSync(join(folder, "cases.jsonl"), "utf8").trim().split("\n")) {
      const { repo, commit, parent, labels } = JSON.parse(line);
      const unknown = Object.keys(labels).find((id) => !cycles.some((cycle) => cycle.id === id));
      if (unknown) throw new UserError(`${folder} has a label for "${unknown}" but no such cycle.`, "Add the cycle.");
      const change = await readGitChange(findClone(clones, repo), { base: parent, head: commit });
      cases.push({ repo, commit, labels, cycles, globs, change });
    }
  }
  return cases;
}

async function judge({ repo, commit, labels, cycles, globs, change }) {
  const request = { cycles, change, send: "diff", env: process.env };
  const { selections, usage } = await selectCycles(request);
  const sizes = (await showPrompts(request)).map((prompt) => prompt.length);
  const paths = changedPaths(change.files);
  const rows = selections.map((selection) => ({
    repo,
    commit,
    ...selection,
    label: labels[selection.id],
    byGlobs: paths.some(matchPaths(globs[selection.id] ?? [])),
  }));
  return { rows, sizes, usage };
}

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

function spread(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  const at = (share) => sorted[Math.ceil(share * sorted.length) - 1] ?? 0;
  return { median: at(0.5), p95: at(0.95), max: at(1) };
}

function summarise(results) {
  const rows = results.flatMap((result) => result.rows);
  const needed = rows.filter(({ label }) => label === "run");
  const needless = rows.filter(({ label }) => label === "skip");
  const score = (selects) => ({
    neededSelected: needed.filter(selects).length,
    needlessSkipped: needless.filter((row) => !selects(row)).length,
  });
  return {
    commits: results.length,
    needed: needed.length,
    needless: needless.length,
    scores: { everything: score(() => true), globs: score((row) => row.byGlobs), model: score((row) => row.selected) },
    misses: needed.filter((row) => !row.selected),
    needlessRuns: needless.filter((row) => row.selected && row.by !== "fallback"),
    fallbacks: rows.filter((row) => row.by === "fallback"),
    requestsPerCommit: spread(results.map(({ usage }) => usage.requests)),
    promptCharacters: spread(results.flatMap(({ sizes }) => sizes)),
    requests: sum(results.map(({ usage }) => usage.requests)),
    inputTokens: sum(results.map(({ usage }) => usage.inputTokens)),
    outputTokens: sum(results.map(({ usage }) => usage.outputTokens)),
  };
}

function print(report) {
  const { needed, needless, scores } = report;
  console.log(`${"".padEnd(16)}${"Needed selected".padEnd(18)}Needless skipped`);
  const named = { "Run everything": scores.everything, "The globs": scores.globs, "The model": scores.model };
  for (const [name, { neededSelected, needlessSkipped }] of Object.entries(named)) {
    const share = ((100 * needlessSkipped) / (needless || 1)).toFixed(1);
    const selected = `${neededSelected} of ${needed}`;
    console.log(`${name.padEnd(16)}${selected.padEnd(18)}${needlessSkipped} of ${needless} (${share}%)`);
  }
  const describe = ({ median, p95, max }) => `median ${median}, 95th percentile ${p95}, most ${max}`;
  console.log(`\n${report.commits} commits, ${report.requests} requests`);
  console.log(`Requests per commit: ${describe(report.requestsPerCommit)}`);
  console.log(`Characters per prompt: ${describe(report.promptCharacters)}`);
  if (report.inputTokens > 0) console.log(`Tokens: ${report.inputTokens} in, ${report.outputTokens} out`);

  const lists = {
    Misses: report.misses,
    "Needless runs": report.needlessRuns,
    "Fallbacks, counted as selected": report.fallbacks,
  };
  for (const [name, rows] of Object.entries(lists)) {
    console.log(`\n${name}: ${rows.length}`);
    for (const { repo, commit, id, reason } of rows) console.log(`  ${repo} ${commit.slice(0, 10)} ${id}: ${reason}`);
  }
}

try {
  const { values } = parseArgs({
    options: {
      clones: { type: "string" },
      set: { type: "string", default: join(import.meta.dirname, "relevance") },
      json: { type: "boolean" },
    },
  });
  if (!values.clones) throw new UserError("--clones is missing.", USAGE);
  if (!hasModel(process.env)) throw new UserError(NO_MODEL.message, "See docs/models.md.");
  const cases = await readCases(values.set, values.clones);
  const results = [];
  for (const labelled of cases) {
    results.push(await judge(labelled));
    if (process.stderr.isTTY) process.stderr.write(`${results.length} of ${cases.length} commits\r`);
  }
  const report = summarise(results);
  if (values.json) console.log(JSON.stringify(report, null, 2));
  else print(report);
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 2;
}
