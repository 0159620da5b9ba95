import { posix } from "node:path";
import { counted } from "../../base/text.ts";
import { showPath } from "../show/describe-file.ts";
import { maskSecrets } from "../show/secrets.ts";
import type { Found } from "./search-base.ts";

const LINE_CHARS = { least: 200, most: 1000 };

/** A note for each name or path that has users, by the changed file that it stands under. They fit in about `share`. */
export function showUsers(found: Found[], share: number): Map<string, string[]> {
  const used = found.filter(({ users }) => users.length > 0);
  const room = Math.min(LINE_CHARS.most, Math.max(LINE_CHARS.least, share / used.length));
  const notes = new Map<string, string[]>();
  let left = share;
  for (const { kind, subject, under, users } of used) {
    const what = kind === "name" ? `${maskSecrets(subject)} is used in` : `${showPath(subject)} is still mentioned in`;
    const start = `# ${what} ${counted(users.length, "untouched file")}: `;
    const note =
      left > 0 ? start + byFolder(users, room - start.length) : "# Untouched files depend on more of this file.";
    left -= note.length;
    notes.set(under, [...new Set([...(notes.get(under) ?? []), note])]);
  }
  return notes;
}

/** Folders take turns to name a file, since a user in an unlikely corner says more than the tenth in a likely one. */
function byFolder(paths: string[], room: number): string {
  const folders = new Map<string, { all: string[]; shown: string[] }>();
  for (const path of paths.toSorted()) {
    const folder = folders.get(posix.dirname(path)) ?? { all: [], shown: [] };
    folders.set(posix.dirname(path), folder);
    folder.all.push(showPath(posix.basename(path)));
  }
  let left = room;
  for (let turn = 0; left > 0 && turn < paths.length; turn++) {
    for (const [name, { all, shown }] of folders) {
      const next = all[turn];
      if (next === undefined || left <= 0) continue;
      shown.push(next);
      left -= next.length + 2 + (turn === 0 ? name.length + 3 : 0);
    }
  }
  const named = [...folders].flatMap(([name, { all, shown }]) => {
    if (shown.length === 0) return [];
    const files = [...shown, ...(all.length > shown.length ? [`${all.length - shown.length} more`] : [])].join(", ");
    return `${name === "." ? "" : showPath(`${name}/`)}${all.length > 1 ? `{${files}}` : files}`;
  });
  const others = folders.size - named.length;
  return [...named, ...(others > 0 ? [`files in ${counted(others, "more folder")}`] : [])].join("; ");
}
