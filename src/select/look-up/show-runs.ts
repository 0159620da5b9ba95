import { posix } from "node:path";
import { clip } from "../../base/text.ts";
import { readTextFile, type Tree } from "../../change/tree.ts";
import type { Cycle } from "../../rules/cycles/cycle.ts";
import { joinPath, onceEach } from "../../rules/cycles/links.ts";
import { type Call, callsOf } from "../../rules/scripts/calls.ts";
import { isRunBy, readPackageCall, scriptsIn } from "../../rules/scripts/package-scripts.ts";
import { scriptsStartedBy } from "../../rules/scripts/scripts.ts";
import { commandsFor, readTaskCall } from "../../rules/scripts/task-files.ts";
import { visible } from "../show/contents.ts";
import { showPath } from "../show/describe-file.ts";
import { isSecretFile, maskText } from "../show/secrets.ts";

const MOST = { cycleChars: 1200, lineChars: 200, fileBytes: 256 * 1024, sources: 6, jobs: 3, steps: 30, calls: 50 };

/** These are the same in every project, and say nothing of what is verified. */
const WRAPPER = /(?:^|\/)(?:gradlew|mvnw)(?:\.\w+)?$/;
const SET_UP = /^actions\/[\w/-]+@\S+$/;
const SAYS_NOTHING = /^\s*(?:$|#|\/\/|\/?\*[\s*/]|set [-+]\w)/;

/** Some text that a cycle runs. If it is shell, `folder` is where, and what it starts is followed too. */
type Source = { title: string; text: string; folder?: string | null };

/** The scripts and the jobs' steps behind the cycles, as notes that fit in about `share` characters. */
export async function showRuns(cycles: Cycle[], tree: Tree, share: number): Promise<string> {
  const read = onceEach(async (path) => {
    if (/[*?{]/.test(path) || isSecretFile(path) || WRAPPER.test(path)) return "";
    const entry = (await tree.list(posix.dirname(path).replace(/^\.$/, ""))).find(
      ({ name }) => name === posix.basename(path),
    );
    const text = entry?.kind === "file" && entry.size <= MOST.fileBytes ? await readTextFile(tree, path) : "";
    return text.includes("\0") ? "" : text;
  });
  const all = await Promise.all(cycles.map(async (cycle) => ({ id: cycle.id, sources: await sourcesOf(cycle, read) })));
  const running = all.filter(({ sources }) => sources.length > 0);
  const room = Math.min(MOST.cycleChars, share / running.length);
  return running.map(({ id, sources }) => show(id, sources, room)).join("");
}

async function sourcesOf(cycle: Cycle, read: (path: string) => Promise<string>): Promise<Source[]> {
  const sources: Source[] = [];
  async function follow(commands: string[], folder: string | null): Promise<void> {
    const calls = commands.flatMap((command) => callsOf(command, folder)).slice(0, MOST.calls);
    for (const source of (await Promise.all(calls.map((call) => startedBy(call, read)))).flat()) {
      const isNew = !sources.some(({ title }) => title === source.title);
      if (source.text !== "" && isNew && sources.length < MOST.sources) sources.push(source);
    }
  }
  const commands = [...cycle.run];
  for (const job of cycle.jobs.slice(0, MOST.jobs)) {
    const steps = job.steps.filter((step) => !SET_UP.test(step)).slice(0, MOST.steps);
    sources.push({ title: `the job ${showPath(job.id)} of ${showPath(job.file)}`, text: steps.join("\n") });
    commands.push(...steps);
  }
  await follow(commands, "");
  for (const { text, folder } of sources) if (folder !== undefined) await follow([text], folder);
  return sources;
}

async function startedBy(call: Call, read: (path: string) => Promise<string>): Promise<Source[]> {
  const sources: Source[] = [];
  for (const path of scriptsStartedBy(call)) sources.push({ title: showPath(path), text: await read(path) });

  const inPackage = readPackageCall(call);
  if (inPackage?.workspaces.length === 0) {
    const { folder, names } = inPackage;
    const file = joinPath(folder, "package.json");
    for (const [name, text] of scriptsIn(await read(file), folder, [])) {
      if (names.some((wanted) => isRunBy(name, wanted)))
        sources.push({ title: `the script ${showPath(name)} of ${showPath(file)}`, text, folder });
    }
  }

  const { folder, files = [], targets = [] } = readTaskCall(call) ?? {};
  for (const file of files) {
    const title = [showPath(file), ...targets.map(showPath)].join(" ");
    sources.push({ title, text: commandsFor(await read(file), targets).join("\n"), folder });
  }
  return sources;
}

function show(id: string, sources: Source[], room: number): string {
  const lines = sources.flatMap(({ title, text }) => [
    `# The cycle ${JSON.stringify(id)} runs ${title}:`,
    ...maskText(text)
      .split(/\r?\n/)
      .filter((line) => !SAYS_NOTHING.test(line))
      .map((line) => `| ${visible(clip(line.trim(), MOST.lineChars))}`),
  ]);
  let left = room;
  const shown = lines.filter((line) => (left -= line.length + 1) >= 0);
  if (shown.length === 0) return "";
  return `${[...shown, ...(shown.length < lines.length ? ["# It runs more than this."] : [])].join("\n")}\n`;
}
