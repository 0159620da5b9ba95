import { withoutBackticks } from "../../../base/markdown/fields.ts";
import { causeIn } from "./causes.ts";
import { isClear, readCommands, unreadableResult } from "./claims.ts";
import { findField, findSection, firstValue, itemsOf, joinValues, placeholders, valuesOf } from "./fields.ts";
import { at, blocksIn, type OutlineNode, outline } from "./outline.ts";
import type { Artifact } from "./read-artifacts.ts";
import { isNone, isStated, leadingPaths, oneOf } from "./values.ts";

export const VERDICTS = ["PASS", "SOFT_FAIL", "HARD_FAIL"] as const;
export type CriticVerdict = (typeof VERDICTS)[number];

/** The files and commands of a round: the implementer's account of them, or our own record. */
export function readWork(artifact: Artifact) {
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

export function readReview(artifact: Artifact) {
  const document = outline(artifact);
  const part = (name: string) => findSection(document, name) ?? findField(document, name);
  const [heading, coverage] = [part("Verdict"), part("Change Review Coverage")];
  const said = valuesOf(heading)
    .slice(0, 2)
    .map((value) => oneOf(value.text.replace(/^\W*verdict\W+/i, ""), VERDICTS));
  const verdict = said[1] && said[1] !== said[0] ? null : (said[0] ?? null);
  const verdictAt = valuesOf(heading)[0] ?? heading ?? document;
  const blockers = itemsOf(part("Blockers")).flatMap(({ text }) => (isNone(text) ? [] : text));

  const named = findField(document, "Cause", "Classification", "Restart from", "Restart boundary");
  const reasons = [named, heading, part("Blockers")].flatMap((field) => valuesOf(field));
  const cause = verdict === "HARD_FAIL" ? causeIn(joinValues(reasons), firstValue(named)) : "blocker";
  const covered = new Set(coverage ? blocksIn(coverage).flatMap(coveredBy) : []);

  const undecided = 'There is no verdict. Under "## Verdict", write one of PASS, SOFT_FAIL and HARD_FAIL.';
  const problems = [...placeholders(document), ...(verdict ? [] : [at(verdictAt, undecided)])];
  return { verdict, verdictAt, covered, coverageAt: coverage ?? document, blockers, cause, problems };
}
