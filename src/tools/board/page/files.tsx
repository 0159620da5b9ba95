import { useState } from "preact/hooks";
import type { CardFile, Diff } from "../details/details.ts";
import { Inert } from "./inert.tsx";
import { Button, Trouble } from "./parts.tsx";
import { useAnswer } from "./state/use-answer.ts";

const FILES_AT_A_TIME = 100;

function FileView({ file: { name, status, checklists, comparison, diff: given } }: { file: CardFile }) {
  const [isAsked, setAsked] = useState(false);
  const { answer, error, retry } = useAnswer<Diff>("diff", isAsked ? comparison : null);
  const diff = given ?? answer;
  return (
    <details class="file" open>
      <summary>
        <span class="path">{name}</span>
        {status !== "changed" && <span class="chip quiet">{status}</span>}
        {checklists.map((title) => (
          <span key={title} class="chip person">
            <span>{title}</span>
          </span>
        ))}
        {diff?.html && (
          <span class="lines">
            <span class="good">+{diff.added}</span> <span class="bad">−{diff.removed}</span>
          </span>
        )}
      </summary>
      {error && <Trouble text={error} retry={retry} />}
      {!diff && !error && (
        <Button look="plain small" aria-label={`Load the diff of ${name}`} onClick={() => setAsked(true)}>
          {isAsked ? "Reading…" : "Load the diff"}
        </Button>
      )}
      {diff && !diff.html && diff.remarks.length === 0 && <p class="muted">No line differs.</p>}
      {diff?.remarks.map((remark) => (
        <p key={remark} class="muted">
          {remark}
        </p>
      ))}
      {diff?.html && <Inert class="diff" html={diff.html} />}
    </details>
  );
}

export function Files({ files }: { files: CardFile[] }) {
  const [most, setMost] = useState(FILES_AT_A_TIME);
  return (
    <div class="files">
      {files.slice(0, most).map((file) => (
        <FileView key={JSON.stringify(file.comparison)} file={file} />
      ))}
      {files.length > most && (
        <Button onClick={() => setMost(most + FILES_AT_A_TIME)}>Show more ({files.length - most} left)</Button>
      )}
    </div>
  );
}
