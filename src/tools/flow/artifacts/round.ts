import { withoutBackticks } from "../../../base/markdown/fields.ts";
import type { Problem } from "../../../base/problem.ts";
import type { RestartCause } from "../../../rules/config/flow-settings.ts";
import { causeIn, namedCause } from "./causes.ts";
import { findField, findSection, firstValue, itemsOf, joinValues, placeholders, valuesOf } from "./fields.ts";
import { blocksIn, type OutlineNode, outline } from "./outline.ts";
import { type ArtifactPlace, at } from "./problems.ts";
import type { Artifact } from "./read-artifacts.ts";
import { type Claim, isClear, readResult, unreadableResult } from "./results.ts";
import { codeSpans, commandKey, isNone, isStated, leadingPaths, oneOf } from "./values.ts";

export const VERDICTS = ["PASS", "SOFT_FAIL", "HARD_FAIL"] as const;
export type CriticVerdict = (typeof VERDICTS)[number];

/** The files and commands of a round: the implementer's account of them, or our own record. */
export interface RoundWork {
  changed: string[];
  commands: Claim[];
  problems: Problem[];
}

export interface CriticReview {
  verdict: CriticVerdict | null;
  verdictAt: ArtifactPlace;
  covered: Set<string>;
  coverageAt: ArtifactPlace;
  blockers: string[];
  /** What a HARD_FAIL is put down to. */
  cause: RestartCause;
  problems: Problem[];
}

function readCommands(evidence: OutlineNode | undefined): Claim[] {
  const list = findField(evidence, "Gates/commands run", "Commands run", "Gates run", "Commands") ?? evidence;
  const entries = list ? [{ ...list, text: list.value, children: [] }, ...list.children] : [];
  return entries.flatMap((entry) => {
    const [command] = codeSpans(entry.text);
    if (command === undefined || entry.code || !/^(\W*|\[.\] |command\W*)`/i.test(entry.text)) return [];
    const after = entry.text.slice(entry.text.indexOf(command) + command.length);
    const result = readResult(`${after} ${joinValues(blocksIn(entry))}`);
    return { command: commandKey(command), file: entry.file, line: entry.line, result };
  });
}

export function readWork(artifact: Artifact): RoundWork {
  const document = outline(artifact);
  const changes = findSection(document, "Changes");
  const evidence = findSection(document, "Validation");
  const files = findField(changes, "Files changed", "Changed files", "Files") ?? findSection(document, "Files changed");
  const commands = readCommands(evidence);
  const changed = itemsOf(files).flatMap((item) =>
    /^`+[^(]/.test(item.text) || isStated(item.text) ? leadingPaths(item.text) : [],
  );

  const problems = placeholders(document);
  if (changed.length === 0 && !itemsOf(files).some((item) => isNone(item.text))) {
    const message =
      'No changed files are listed. Under "## Changes", list them below "Files changed:", or write (none).';
    problems.push(at(changes ?? document, message));
  }
  if (!commands.some(({ result }) => result !== "not-run")) {
    const message = 'No command is recorded. Under "## Validation Evidence", list each as "`COMMAND` -> PASS" or FAIL.';
    problems.push(at(evidence ?? document, message));
  }
  problems.push(...commands.filter(({ result }) => !isClear(result)).map(unreadableResult));
  return { changed, commands, problems };
}

const JUDGED = /(?:\s-\s|[:|→—–]|->|(?<=`) )[^a-z\d]{0,12}(?:APPROVED?|ISSUES?)(?![./-]?\w)/i;
const UNDECIDED = /\bAPPROVE\W{0,2}([|/]|or)\W{0,2}ISSUE\b/;

/** An entry is `path - APPROVE - why`, as a bullet or a table row. Its verdict may be nested below the path. */
function coveredBy(entry: OutlineNode): string[] {
  const text = [entry.text, ...entry.children.slice(0, 1).map((child) => child.value || child.text)].join(" - ");
  const verdictAt = text.search(JUDGED);
  if (entry.code || verdictAt < 0 || UNDECIDED.test(text)) return [];
  const subject = text.slice(0, verdictAt).replace(/^\|/, "").trim();
  // The first two are for a file whose own name looks like a path with a remark or a line number.
  return [subject, withoutBackticks(subject), ...leadingPaths(subject)];
}

function readCause(document: OutlineNode, reasons: (OutlineNode | undefined)[]): RestartCause {
  const field = findField(document, "Cause", "Classification", "Restart from", "Restart boundary");
  return namedCause(firstValue(field)) ?? causeIn(joinValues([field, ...reasons].flatMap(valuesOf)));
}

export function readReview(artifact: Artifact): CriticReview {
  const document = outline(artifact);
  const part = (name: string) => findSection(document, name) ?? findField(document, name);
  const [heading, coverage] = [part("Verdict"), part("Change Review Coverage")];
  const said = valuesOf(heading)
    .slice(0, 2)
    .map((value) => oneOf(value.text.replace(/^\W*verdict\W+/i, ""), VERDICTS));
  const verdict = said[1] && said[1] !== said[0] ? null : (said[0] ?? null);
  const verdictAt = valuesOf(heading)[0] ?? heading ?? document;
  const blockers = itemsOf(part("Blockers")).flatMap(({ text }) => (isNone(text) ? [] : text));

  const problems = placeholders(document);
  if (verdict === null) {
    problems.push(
      at(verdictAt, 'There is no verdict. Under "## Verdict", write one of PASS, SOFT_FAIL and HARD_FAIL.'),
    );
  }
  return {
    verdict,
    verdictAt,
    covered: new Set(coverage ? blocksIn(coverage).flatMap(coveredBy) : []),
    coverageAt: coverage ?? document,
    blockers,
    cause: verdict === "HARD_FAIL" ? readCause(document, [heading, part("Blockers")]) : "blocker",
    problems,
  };
}
