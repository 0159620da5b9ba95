import { findBoxes } from "../../base/markdown/lines.ts";
import { clip, code, plain } from "../../base/text.ts";
import { lacksSigners } from "../../gate/commands/who-may.ts";
import type { Judged, Verdict } from "../../gate/judge.ts";
import { shortSha } from "../../gate/pull/pull.ts";
import type { Checklist } from "../../gate/requirements/signature.ts";
import { type ChecklistComment, checklistMarker, hasTicks } from "../../gate/state/checklist-comments.ts";
import { selectionOf } from "../../gate/state/selections.ts";
import { ticksStamp } from "../../gate/state/stamps.ts";
import type { State } from "../../gate/state/state.ts";
import type { Cycle } from "../../rules/cycles/cycle.ts";
import { namesOwners } from "../../rules/load-rules.ts";
import { checklistTitle, describeCause, describeDrop, describeSignatures, sinceUrl } from "../sentences/checklists.ts";
import { describeSigners } from "../sentences/owners.ts";
import { describeSelection } from "../sentences/rows.ts";
import { linkToFiles } from "./evidence.ts";
import { fenced, link, paragraphs, prose, withoutMentions } from "./markdown.ts";
import { PREVIEW_IN_SUMMARY, renderPreview } from "./preview.ts";

const MOST_TEXT = 55_000;

/** A cycle's whole text. Front matter would render as a heading, and the title stands above already. */
export function renderCycleText({ text, file }: Cycle): string {
  const [, frontMatter, rest = ""] = /^(?:---\n([\s\S]*?)\n---\n)?([\s\S]*)$/.exec(text) ?? [];
  const body = paragraphs(frontMatter && fenced(frontMatter), withoutMentions(rest.replace(/^\s*# .*\n?/, "").trim()));
  if (body.length <= MOST_TEXT) return body;
  return paragraphs(
    prose(`This is longer than a comment can hold. Read the rest in ${code(file)}.`),
    clip(body, MOST_TEXT),
  );
}

function withTicks(body: string, ticks: number[]): string {
  if (ticks.length === 0 && !hasTicks(body)) return body;
  const marks = body.split("");
  for (const [n, { offset }] of findBoxes(body).entries()) marks[offset] = ticks.includes(n) ? "x" : " ";
  return marks.join("");
}

/** Beyond this many, checklists leave all that changes to the summary. One command would otherwise rewrite them all. */
export const hasManyChecklists = ({ checklists }: Verdict): boolean => checklists.length > 5;

function opening(checklist: Checklist, state: State, isOneOfMany: boolean): [string, string] {
  const { id, approvals } = checklist;
  const title = plain(checklistTitle(checklist));
  const status = describeSignatures(checklist);
  if (checklist.state === "note")
    return [`📝 **${prose(`${title} ${status}`)}**`, prose("It blocks nothing (`check: disabled`).")];
  if (checklist.state === "signed" && !isOneOfMany) {
    const notes = approvals.flatMap(({ by, text }) => (text ? [`${by}: ${text}`] : []));
    return [`✅ **${prose(`${title}: ${status}`)}**`, prose(notes.join(" · ") || "Nothing is left to do here.")];
  }
  const { approval } = state.rules.config;
  const command = `/approve ${plain(id)}${approval["require-sha"] ? ` ${shortSha(state.pull.head)}` : ""}`;
  const who = (
    isOneOfMany && state.rules.owners && namesOwners(id, state.rules)
      ? "The owners whom it names"
      : describeSigners(checklist, state.rules)
  ).replace(/^a/, "A");
  const ticks = approval["require-ticks"] ? "Tick every box first." : "Ticks alone approve nothing.";
  const how = `can reply \`${command}\`, or \`/reject REASON\`. ${ticks}`;
  if (isOneOfMany) return [`📋 **${prose(title)}**`, prose(`The summary says whether this is signed. ${who} ${how}`)];
  const next = lacksSigners(checklist, state)
    ? "Too few of its approvers may sign. The summary says what to do."
    : `${who} ${how}`;
  return [
    `👀 **${prose(`${title}${approvals.length > 0 ? ":" : ""} ${status}`)}**`,
    prose(`${next} ${describeDrop(checklist)}`.trim()),
  ];
}

export function renderChecklist(
  checklist: Checklist,
  { ticks, cleared }: Pick<ChecklistComment, "ticks" | "cleared">,
  { state, verdict }: Judged,
): string {
  const { id, about } = checklist;
  const isOneOfMany = hasManyChecklists(verdict);
  const mayWait = checklist.state === "unsigned" || isOneOfMany;
  const row = verdict.rows.find((row) => row.id === id);
  const since = sinceUrl(checklist, state.pull);
  const [status, action] = opening(checklist, state, isOneOfMany);
  const body = paragraphs(
    `${checklistMarker(id, ticksStamp(checklist, state), cleared)}\n${status}`,
    action,
    row && linkToFiles(row.result, state.pull.head),
    since && !isOneOfMany && link("What changed since", since),
    mayWait &&
      (state.pull.fork || state.pull.author.bot) &&
      "If a reply in a thread gets no answer, GitHub may be holding its workflow run for approval. Approve that run, or write your command in the conversation.",
    cleared &&
      mayWait &&
      ticks.length === 0 &&
      "> Earlier ticks were cleared: they were made before a push, a rejection or a change to this checklist.",
    "cycle" in about &&
      !isOneOfMany &&
      prose(`Why this change calls for it: ${describeSelection(id, selectionOf(about.cycle, state), state)}`),
    "cycle" in about && about.cycle.preview && (isOneOfMany ? PREVIEW_IN_SUMMARY : renderPreview(id, state)),
    "---",
    "cycle" in about
      ? renderCycleText(about.cycle)
      : about.causes.map((cause) => `- [ ] ${prose(describeCause(cause).join(" "))}`).join("\n"),
  );
  return withTicks(body, ticks);
}

export const renderRetiredChecklist = (id: string): string =>
  `${checklistMarker(id, "", false)}\n${prose(`The checklist ${code(id)} is not needed for the change as it is now.`)}`;
