import { clip, code, counted } from "../../base/text.ts";
import type { Evidence } from "../../gate/record/record.ts";
import { placeOf } from "../sentences/evidence.ts";
import { escapeText, paragraphs, prose } from "./markdown.ts";

/** The tests that failed in a cycle's job, and what the job could not read. */
export function renderEvidence(title: string, evidence: Evidence | undefined, most = 400): string {
  const { failures = [], failureCount = 0, notes = [] } = evidence ?? {};
  const lines = failures.map((failure) => {
    const place = placeOf(failure) && ` in ${prose(code(placeOf(failure)))}`;
    return `- ${prose(code(failure.name || "(no name)"))}${place}${failure.message && `: ${escapeText(clip(failure.message, most))}`}`;
  });
  if (failureCount > failures.length) lines.push(`- And ${failureCount - failures.length} more.`);
  return paragraphs(
    failures.length > 0 && `**${counted(failureCount, "test")} failed in ${escapeText(title)}**\n\n${lines.join("\n")}`,
    ...notes.map((note) => `${escapeText(`Note on ${title}:`)} ${prose(note)}`),
  );
}
