// `Show:`. A later step of the workflow uploads the page, since GitHub's library for that would double this bundle.

import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setOutput } from "@actions/core";
import type { JobLog } from "../src/render/job-log.ts";
import { MOST_SHOWN, renderShownPage, type ShownFile } from "../src/render/shown-page.ts";
import type { Cycle } from "../src/rules/cycles/cycle.ts";
import type { Note } from "../src/run/evidence/evidence.ts";
import { boundedReader, watchFiles } from "../src/run/evidence/written-files.ts";
import { variable } from "./context.ts";

/** Call it before the commands start, and what it returns once they have ended. */
export function watchShown(root: string, cycle: Cycle): () => { shown?: JobLog["shown"]; notes: Note[] } {
  if (cycle.show.length === 0) return () => ({ notes: [] });
  const written = watchFiles(root, "Show", cycle.show, MOST_SHOWN.files);
  return () => {
    const { paths, notes } = written();
    const read = boundedReader(root, MOST_SHOWN.bytes);
    const files: ShownFile[] = [];
    for (const path of paths) {
      const bytes = read(path);
      if (Buffer.isBuffer(bytes)) files.push({ path, bytes });
      else notes.push(bytes);
    }
    if (files.length === 0) return { notes };
    // The file's name is the artifact's, which no other job or attempt of the run may share.
    const name = `verify-cycles-${randomBytes(6).toString("hex")}.html`;
    try {
      const page = join(variable("RUNNER_TEMP"), name);
      writeFileSync(page, renderShownPage(cycle.title, files));
      setOutput("show", page);
    } catch {
      // The gate then finds no artifact and says so. A full disk must not fail a cycle that passed.
    }
    return { shown: { name, count: files.length }, notes };
  };
}
