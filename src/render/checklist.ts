import { findBoxes } from "../base/markdown/boxes.ts";
import { clip, code, plain } from "../base/text.ts";
import { type Checklist, describeApprovers } from "../gate/checklists.ts";
import { shortSha } from "../gate/pull.ts";
import { describeChecklist } from "../gate/rows.ts";
import type { State } from "../gate/state.ts";
import { hasTicks, type Worksheet, worksheetMarker, worksheetStamp } from "../gate/worksheets.ts";
import { fenced, paragraphs, prose, withoutMentions } from "./markdown.ts";

const MOST_TEXT = 55_000;

/** A cycle's whole text. Front matter would render as a heading, and the title stands above already. */
export function renderCycleText({ text, path }: { text: string; path: string }): string {
  const [, frontMatter, rest = ""] = /^(?:---\n([\s\S]*?)\n---\n)?([\s\S]*)$/.exec(text) ?? [];
  const body = paragraphs(frontMatter && fenced(frontMatter), withoutMentions(rest.replace(/^\s*# .*\n?/, "").trim()));
  if (body.length <= MOST_TEXT) return body;
  return paragraphs(
    prose(`This is longer than a comment can hold. Read the rest in ${code(path)}.`),
    clip(body, MOST_TEXT),
  );
}

function withTicks(body: string, ticks: number[]): string {
  if (ticks.length === 0 && !hasTicks(body)) return body;
  const marks = body.split("");
  for (const [n, { offset }] of findBoxes(body).entries()) marks[offset] = ticks.includes(n) ? "x" : " ";
  return marks.join("");
}

function opening(checklist: Checklist, state: State): [string, string] {
  const { id, approvers, approvals, dropped } = checklist;
  const title = plain(checklist.title);
  const status = describeChecklist({ ...checklist, dropped: null });
  if (checklist.state === "note")
    return [`📝 **${prose(`${title} ${status}`)}**`, prose("It blocks nothing (`check: disabled`).")];
  if (checklist.state === "approved") {
    const notes = approvals.flatMap(({ by, text }) => (text ? [`${by}: ${text}`] : []));
    return [`✅ **${prose(`${title}: ${status}`)}**`, prose(notes.join(" · ") || "Nothing is left to do here.")];
  }
  const { approval } = state.rules.config;
  const command = `/approve ${plain(id)}${approval["require-sha"] ? ` ${shortSha(state.pull.head)}` : ""}`;
  const who = describeApprovers(approvers, state).replace(/^a/, "A");
  const ticks = approval["require-ticks"] ? "Tick every box first." : "Ticks alone approve nothing.";
  return [
    `👀 **${prose(`${title}${approvals.length > 0 ? ":" : ""} ${status}`)}**`,
    prose(`${who} can reply \`${command}\`, or \`/reject REASON\`. ${ticks} ${dropped ?? ""}`.trim()),
  ];
}

export function renderChecklist(
  checklist: Checklist,
  { ticks, cleared }: Pick<Worksheet, "ticks" | "cleared">,
  state: State,
): string {
  const { content } = checklist;
  const [status, action] = opening(checklist, state);
  const body = paragraphs(
    `${worksheetMarker(checklist.id, worksheetStamp(checklist, state), cleared)}\n${status}`,
    action,
    cleared &&
      checklist.state === "waiting" &&
      ticks.length === 0 &&
      "> Earlier ticks were cleared: they were made before a push, a rejection or a change to this checklist.",
    "text" in content && prose(`Why this change calls for it: ${checklist.reason}`),
    "---",
    "text" in content ? renderCycleText(content) : content.causes.map(({ text }) => `- [ ] ${prose(text)}`).join("\n"),
  );
  return withTicks(body, ticks);
}

export const renderRetiredChecklist = (id: string): string =>
  `${worksheetMarker(id, "", false)}\n${prose(`The checklist ${code(id)} is not needed for the change as it is now.`)}`;
