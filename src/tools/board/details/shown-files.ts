// The files of `Show:`. They come from a job, so the page gets their names, and the bytes of plain pictures alone.

import type { GitHub } from "../../../github/api/client.ts";
import { readShownFiles } from "../../../github/read/read-artifact.ts";
import { pictureType, type ShownFile } from "../../../render/shown-page.ts";
import type { CardShownFile } from "./details.ts";

/** An artifact never changes, and each of its pictures is asked for by itself. */
const MOST_KEPT = 6;

export function shownFiles(connected: () => Promise<GitHub>) {
  const kept = new Map<number, Promise<ShownFile[]>>();

  function read(artifact: number): Promise<ShownFile[]> {
    const files = kept.get(artifact) ?? connected().then((github) => readShownFiles(github, artifact));
    kept.delete(artifact);
    kept.set(artifact, files);
    files.catch(() => kept.delete(artifact));
    for (const old of [...kept.keys()].slice(0, -MOST_KEPT)) kept.delete(old);
    return files;
  }

  return {
    list: async (artifact: number): Promise<CardShownFile[]> =>
      (await read(artifact)).map(({ path, bytes }) => ({ name: path, isPicture: pictureType(bytes) !== undefined })),

    async picture(artifact: number, position: number): Promise<{ type: string; bytes: Buffer } | null> {
      const bytes = (await read(artifact))[position]?.bytes;
      const type = bytes && pictureType(bytes);
      return bytes && type ? { type, bytes } : null;
    },
  };
}
