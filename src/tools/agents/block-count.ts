import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../../base/attempt.ts";
import { digest } from "../../base/digest.ts";
import { makeStateFolder, statePath } from "../../base/state-folder.ts";
import type { HookEvent } from "./hosts.ts";

/** Each stop leaves an empty file whose name is its record: `v1.<time>.<count>.<content>`. */
const MARK = /^v1\.(\d+)\.(\d+)\.(\w*)$/;

const folderOf = ({ session }: HookEvent) => join("blocks", digest(session));

/**
 * Which unverified stop in a row this is, from 1. Past `limit` the agent has been let go, and that lasts until it
 * brings new content in a new turn.
 *
 * Two configs may call us for one stop. Each call counts on from the last mark made before its own process began,
 * so calls that overlap reach the same number, and need no lock.
 */
export function countStop(root: string, event: HookEvent, content: string, limit: number): number {
  try {
    const folder = makeStateFolder(root, folderOf(event));
    const [last, ...older] = readMarks(folder);
    const startsAgain = last && last.count > limit && last.content !== content && !event.sentBack;
    const count = last && !startsAgain ? last.count + 1 : 1;
    writeFileSync(join(folder, `v1.${Date.now()}.${count}.${content}`), "");
    for (const { name } of older) rmSync(join(folder, name), { force: true });
    return count;
  } catch {
    // With nowhere to count, only the host's own flag can keep this from being a loop.
    return event.sentBack || event.isTask ? limit + 1 : Math.max(limit, 1);
  }
}

/** A count that cannot be removed only lets the agent go sooner. */
export const forgetStops = (root: string, event: HookEvent): void =>
  attempt(() => rmSync(statePath(root, folderOf(event)), { recursive: true, force: true }));

/** Those from before this process, newest first. One from the future was made before the clock was set back. */
function readMarks(folder: string) {
  const marks = readdirSync(folder).flatMap((name) => {
    const [, at, count, content] = MARK.exec(name) ?? [];
    return at ? [{ name, at: Number(at), count: Number(count), content }] : [];
  });
  const now = Date.now();
  const order = ({ at }: { at: number }) => (at > now ? 0 : at);
  return marks.filter((mark) => order(mark) < performance.timeOrigin).sort((a, b) => order(b) - order(a));
}
