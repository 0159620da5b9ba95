import type { State } from "../../gate/state/state.ts";
import { describePreview } from "../sentences/previews.ts";
import { link, prose } from "./markdown.ts";

export const PREVIEW_IN_SUMMARY = "🔗 The summary links to the preview, once it has come.";

export function renderPreview(id: string, { pull, record }: State, inTable = false): string | undefined {
  const preview = describePreview(id, pull.head, record);
  return preview && `🔗 ${link(prose(preview.text, inTable), preview.url)}`;
}

/** For a checklist that is otherwise left as it is, as on a draft. */
export const withoutOldPreview = (body: string, head: string): string =>
  body.replace(/^🔗 \[Open the preview of (\w+)\]\(\S+\)/m, (line, commit: string) =>
    head.startsWith(commit) ? line : PREVIEW_IN_SUMMARY,
  );
