import { clip, code, counted } from "../../base/text.ts";
import type { Evidence } from "../../gate/record/record.ts";
import type { Result } from "../../gate/requirements/result.ts";
import { placeOf } from "../sentences/evidence.ts";
import { escapeText, fenced, folded, link, paragraphs, prose } from "./markdown.ts";

/** The tests that failed in a cycle's job, and what the job could not read. */
export function renderEvidence(title: string, evidence: Evidence | undefined, most = 400): string {
  const { failures = [], failureCount = 0, notes = [], before } = evidence ?? {};
  const lines = failures.map((failure) => {
    const place = placeOf(failure) && ` in ${prose(code(placeOf(failure)))}`;
    return `- ${prose(code(failure.name || "(no name)"))}${place}${failure.message && `: ${escapeText(clip(failure.message, most))}`}`;
  });
  if (failureCount > failures.length) lines.push(`- And ${failureCount - failures.length} more.`);
  return paragraphs(
    failures.length > 0 && `**${counted(failureCount, "test")} failed in ${escapeText(title)}**\n\n${lines.join("\n")}`,
    ...notes.map((note) => `${escapeText(`Note on ${title}:`)} ${prose(note)}`),
    before?.output && folded(`Output of ${title} without the change`, fenced(before.output)),
  );
}

/** It names its commit: a pass may be carried from an earlier one, and a checklist can be read before it is rewritten. */
export function linkToFiles({ kind, name = "", evidence }: Result, head: string): string {
  if (!evidence?.files) return "";
  const { count, url } = evidence.files;
  const commit = kind === "carried" ? `the earlier commit ${name.slice(0, 7)}` : head.slice(0, 7);
  return link(`See ${counted(count, "file")} from ${commit}`, url);
}
