// What has changed since the viewer last decided on a pull request, or else since they last saw it.
import { sameLogin } from "../../../gate/pull/pull.ts";
import type { Card } from "../board.ts";
import type { Details } from "../details/details.ts";
import { Files } from "./files.tsx";
import { Section, Warning } from "./parts.tsx";
import { reading } from "./state/reading.ts";

const TITLES: Record<string, string> = { approve: "Since you approved", reject: "Since you rejected" };

/** `head` is null if the record no longer says which commit the decision was for. */
type Earlier = { title: string; head: string | null };

export function earlierOf({ decisions, head }: Card, knew: string | null): Earlier | null {
  const viewer = reading.value.board?.viewer ?? "";
  const last = decisions.findLast(({ kind, by, refused }) => kind in TITLES && !refused && sameLogin(by, viewer));
  if (last) return { title: TITLES[last.kind] ?? "", head: last.head };
  return knew === head ? null : { title: "Since you last saw it", head: knew };
}

export function Since({ earlier, since }: { earlier: Earlier; since: Details["since"] }) {
  const files = since && "files" in since ? since.files : [];
  const error = earlier.head ? since && "error" in since && since.error : "That commit is no longer known.";
  return (
    <Section title={earlier.title}>
      {error && <Warning text={`The two cannot be compared, so read the whole change. ${error}`} />}
      {!error && files.length === 0 && <p class="muted">The change is the same.</p>}
      {files.length > 0 && <Files files={files} />}
    </Section>
  );
}
