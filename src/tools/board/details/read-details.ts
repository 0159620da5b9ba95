import * as q from "../../../../generated/queries.ts";
import { type ChangedFile, changedPaths } from "../../../change/change.ts";
import { compareChanges } from "../../../change/compare-changes.ts";
import type { Comparison } from "../../../change/version.ts";
import type { PullRecord } from "../../../gate/record/record.ts";
import { runStamp } from "../../../gate/state/stamps.ts";
import type { GitHub } from "../../../github/api/client.ts";
import { batched, inPull, readRepository } from "../../../github/api/graphql.ts";
import { readBlobs } from "../../../github/read/blobs.ts";
import { changesOn } from "../../../github/read/read-change.ts";
import { remoteTree } from "../../../github/read/remote-tree.ts";
import { type Cycle, needsPerson } from "../../../rules/cycles/cycle.ts";
import { matchPaths } from "../../../rules/globs/match-paths.ts";
import { visible } from "../../../select/show/contents.ts";
import { describeError } from "./board-error.ts";
import { readWithRecord } from "./checklists.ts";
import type { CardFile, Commands, Details, Diff } from "./details.ts";
import { blobsOf, diffFile } from "./diff-file.ts";
import { renderMarkdown } from "./markdown.ts";

/** What comes with the card, and what a file may hold when it is asked for. */
const AT_ONCE = { files: 20, bytes: 200_000, lines: 300 };
const ON_DEMAND = { bytes: 2_000_000, lines: 10_000 };
/** Only its contents tell whether a file that the target branch changed too is any different. */
const MOST_REBASED = 100;

type Relevance = { title: string; matches: (path: string) => boolean }[];

function relevanceOf(cycles: Cycle[], { selections, facts }: PullRecord): Relevance {
  const selected = cycles.filter(needsPerson).flatMap(({ id, title, paths }) => {
    const selection = selections.find((one) => one.id === id && one.selected);
    const inPaths = matchPaths(paths);
    return selection ? { title, matches: (path: string) => path === selection.file || inPaths(path) } : [];
  });
  return [...selected, { title: "The change itself", matches: (path) => facts?.judges.includes(path) ?? false }];
}

function cardFile(file: Comparison & ChangedFile, relevance: Relevance): CardFile {
  const { oldPath, ...comparison } = file;
  const existed = (file.earlier ? file.earlier.after : file.before) !== null;
  return {
    name: visible(changedPaths([file]).join(" → ")),
    status: oldPath !== undefined ? "renamed" : !file.after ? "deleted" : existed ? "changed" : "added",
    checklists: relevance.filter(({ matches }) => changedPaths([file]).some(matches)).map(({ title }) => title),
    comparison,
    diff: null,
  };
}

/** The checklist with the fewest files leads, so that a hundred files of one do not bury the only file of another. */
function checklistsFirst(files: CardFile[]): CardFile[] {
  const sizes = new Map<string, number>();
  for (const title of files.flatMap(({ checklists }) => checklists)) sizes.set(title, (sizes.get(title) ?? 0) + 1);
  const rank = ({ checklists }: CardFile) =>
    Math.min(files.length + 1, ...checklists.map((one) => sizes.get(one) ?? 0));
  return files.toSorted((a, b) => rank(a) - rank(b));
}

/** The first few have their diff. */
async function listFiles(github: GitHub, changed: Comparison[], relevance: Relevance): Promise<CardFile[]> {
  const files = checklistsFirst(changed.map((file) => cardFile(file, relevance)));
  const rebased = files.filter(({ comparison }) => comparison.earlier).slice(0, MOST_REBASED);
  const read = new Set([...files.slice(0, AT_ONCE.files), ...rebased]);
  const ids = [...read].flatMap(({ comparison }) => blobsOf(comparison));
  const blobs = await readBlobs(github, batched(github), ids, AT_ONCE.bytes);
  for (const file of read) file.diff = diffFile(file.comparison, blobs, AT_ONCE.lines);
  return files.filter(({ comparison, diff }) => !comparison.earlier || !diff || diff.html || diff.remarks.length > 0);
}

export async function readDiff(github: GitHub, comparison: Comparison): Promise<Diff> {
  const blobs = await readBlobs(github, batched(github), blobsOf(comparison), ON_DEMAND.bytes);
  const remarks = ["It is too large to show here, or GitHub did not send it. Read it in a clone."];
  return diffFile(comparison, blobs, ON_DEMAND.lines) ?? { added: 0, removed: 0, html: null, remarks };
}

const commandsOf = (cycles: Cycle[], isOutdated: (cycle: Cycle) => boolean): Commands =>
  Object.fromEntries(
    cycles.map((cycle) => [cycle.id, { run: cycle.run, checks: cycle.checks, outdated: isOutdated(cycle) }]),
  );

export async function readLoopDetails(github: GitHub): Promise<Details> {
  const commit = (await readRepository(github, q.defaultBranch())).repository.defaultBranchRef?.target.oid;
  const cycles = commit ? (await remoteTree(github, batched(github), commit).readRules()).cycles : [];
  return { description: "", commands: commandsOf(cycles, () => false), files: [], since: null };
}

/** Of the commit that the page shows, whatever has been pushed since. `earlier` is a head to compare it with. */
export async function readDetails(github: GitHub, number: number, head: string, earlier?: string): Promise<Details> {
  const ask = batched(github);
  const { readChange, readMergeBase } = changesOn(github, ask);
  const { pull, record } = await readWithRecord(github, number);
  const filesAt = async (commit: string, pairedBy?: number) =>
    (await readChange(await readMergeBase(pull.base, commit), commit, pairedBy)).files;
  const [{ body }, { cycles }, changed] = await Promise.all([
    ask(inPull(number, q.description())),
    remoteTree(github, ask, pull.target.commit).readRules(),
    filesAt(head, number),
  ]);

  const relevance = relevanceOf(cycles, record);
  const readSince = async (commit: string) => ({
    files: await listFiles(github, compareChanges(await filesAt(commit), changed), relevance),
  });
  const [files, since] = await Promise.all([
    listFiles(github, changed, relevance),
    earlier ? readSince(earlier).catch((error: unknown) => ({ error: describeError(error) })) : null,
  ]);
  const isOutdated = (cycle: Cycle) => {
    const run = record.runs.findLast(({ id }) => id === cycle.id);
    return run !== undefined && run.stamp !== runStamp(cycle, head);
  };
  return { description: renderMarkdown(body), commands: commandsOf(cycles, isOutdated), files, since };
}
