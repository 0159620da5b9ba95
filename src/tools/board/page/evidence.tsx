// What a cycle's job left. All of it is the pull request's own word, so it is drawn as text and as plain pictures.
import { counted } from "../../../base/text.ts";
import { shortSha } from "../../../gate/pull/pull.ts";
import type { Card, CardEvidence } from "../board.ts";
import type { CardShownFile } from "../details/details.ts";
import { Link, Section, Sentence, Trouble, Warning } from "./parts.tsx";
import { useAnswer } from "./state/use-answer.ts";

export const FailingTests = ({ failures, failureCount, notes }: CardEvidence) => (
  <>
    {failures.length > 0 && (
      <ul class="failures" aria-label="Failing tests">
        {failures.map(({ name, place, message }, n) => (
          <li key={n}>
            <strong>{name}</strong> {place && <code>{place}</code>}
            {message && <p>{message}</p>}
          </li>
        ))}
        {failureCount > failures.length && <li class="muted">And {failureCount - failures.length} more.</li>}
      </ul>
    )}
    {notes.map((note) => (
      <Sentence key={note} class="muted" text={note} />
    ))}
  </>
);

function ShownFiles({
  title,
  artifact,
  url,
  count,
  carriedFrom,
}: NonNullable<CardEvidence["files"]> & { title: string }) {
  const { answer: files, error, retry } = useAnswer<CardShownFile[]>("shown", { artifact });
  return (
    <Section title={`Files from ${title}`}>
      <div class="shown">
        {carriedFrom && (
          <Warning
            text={`These are from the earlier commit \`${shortSha(carriedFrom)}\`, whose pass was carried over.`}
          />
        )}
        {error && <Trouble text={error} retry={retry} />}
        {!files && !error && <p class="muted">Reading {counted(count, "file")}…</p>}
        {files?.map(({ name, isPicture }, n) => (
          <figure key={n}>
            <figcaption>
              <code>{name}</code> {!isPicture && <span class="muted">is shown only on GitHub.</span>}
            </figcaption>
            {isPicture && <img src={`shown/${artifact}/${n}`} alt={`The job's picture ${name}`} />}
          </figure>
        ))}
        <Link url={url}>See {count === 1 ? "it" : "them"} on GitHub</Link>
      </div>
    </Section>
  );
}

export const Screenshots = ({ card }: { card: Card }) => (
  <>
    {card.cycles.map(
      ({ id, title, evidence }) => evidence?.files && <ShownFiles key={id} title={title} {...evidence.files} />,
    )}
  </>
);
