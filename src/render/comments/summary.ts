import { clip, code, counted, plain } from "../../base/text.ts";
import type { Judged } from "../../gate/judge.ts";
import { shortSha } from "../../gate/pull/pull.ts";
import { droppedDecisions } from "../../gate/requirements/dropped.ts";
import type { Standing } from "../../gate/requirements/result.ts";
import { rejectionsIn } from "../../gate/state/in-force.ts";
import type { State } from "../../gate/state/state.ts";
import { describeDropped } from "../sentences/checklists.ts";
import { describeRows, type RowWords } from "../sentences/rows.ts";
import { describeExceptions, describeVerdict, rejecter } from "../sentences/verdict.ts";
import { describeWarnings } from "../sentences/warnings.ts";
import { linkToFiles, renderEvidence } from "./evidence.ts";
import { escapeText, fenced, folded, link, paragraphs, prose, timestamp } from "./markdown.ts";
import { renderPreview } from "./preview.ts";

const VERDICT_ICONS = { success: "✅", failure: "❌", pending: "⏳", waiting: "👀" };

/** In the order of the table: what needs attention comes first. */
const ROW_ICONS: Record<Standing, string> = {
  failed: "❌",
  waiting: "👀",
  running: "⏳",
  waived: "⚠️",
  advisory: "ℹ️",
  passed: "✅",
  approved: "✅",
  note: "📝",
  skipped: "➖",
};

const CYCLES_HEAD = "| | Cycle | Result | Why |\n|---|---|---|---|";
const HELP = `| Comment | Effect |
|---|---|
| \`/approve [ID…] [SHA]\` | Signs those checklists, or all that wait |
| \`/approve cancel\` | Takes your approval back |
| \`/reject REASON\` | Sends it back; \`--from task\`, \`plan\` or \`implementation\` says how far |
| \`/verify [ID…]\` | Reruns what did not pass, or forces those cycles |
| \`/verify waive ID REASON\` | A maintainer passes over one failed cycle |
| \`/verify override REASON\` | An admin, even the author, makes this change green |

Working alone? Set \`approval.allow-author: true\` in \`.github/verify-cycles.yml\`.`;

/** How much of each part to show. The first that fits the comment is used. */
const DETAIL = [
  { rows: 300, text: 400, outputs: 20, list: 100 },
  { rows: 300, text: 100, outputs: 3, list: 60 },
  { rows: 50, text: 60, outputs: 1, list: 10 },
  { rows: 5, text: 40, outputs: 0, list: 2 },
];
type Detail = (typeof DETAIL)[number];

const more = (total: number, shown: number) =>
  total > shown && `And ${total - shown} more, which \`verify-cycles explain\` lists.`;

function table(rows: RowWords[], state: State, detail: Detail): string {
  const order = Object.keys(ROW_ICONS);
  const sorted = rows.toSorted((a, b) => order.indexOf(a.state) - order.indexOf(b.state));
  const lines = sorted.slice(0, detail.rows).map((row) => {
    const comment = state.record.checklists.find(({ id }) => id === row.id)?.comment;
    const checklist = row.state === "skipped" ? undefined : state.pull.comments.find(({ id }) => id === comment)?.url;
    const status = row.status.replace(/^(is |was )?(.)/, (_, __, first: string) => first.toUpperCase());
    const result = link(prose(status, true), row.state === "waiting" ? (checklist ?? row.url) : (row.url ?? checklist));
    const since = row.since ? ` ${link("What changed since", row.since)}` : "";
    const files = row.evidence?.files ? ` · ${linkToFiles(row.result, state.pull.head)}` : "";
    const preview = detail.outputs > 0 && renderPreview(row.id, state, true);
    const reason = prose(clip(row.reason, detail.text), true) + (row.by === "model" ? " *(model)*" : "");
    return `| ${ROW_ICONS[row.state]} | ${escapeText(row.title)} ${prose(code(row.id), true)} | ${result}${files}${since}${preview ? `<br>${preview}` : ""} | ${reason} |`;
  });
  return paragraphs([CYCLES_HEAD, ...lines].join("\n"), more(rows.length, detail.rows));
}

function bullets(title: string, items: string[], detail: Detail): string | false {
  const lines = items.slice(0, detail.list).map((item) => `- ${prose(clip(item, detail.text * 2))}`);
  return items.length > 0 && paragraphs(`**${title}**`, lines.join("\n"), more(items.length, detail.list));
}

function history(state: State, detail: Detail): string | false {
  const rejections = rejectionsIn(state.record);
  if (rejections.length === 0) return false;
  const lines = rejections.slice(-detail.list).map(({ iteration = "", at, from = "plan", text, ...who }) => {
    const reason = prose(plain(text || "No reason given", detail.text), true);
    return `| ${iteration} | ${escapeText(rejecter(who))} | ${timestamp(at)} | ${from} | ${reason} |`;
  });
  const rows = ["| Iteration | By | When | Restart from | Reason |", "|---|---|---|---|---|", ...lines].join("\n");
  return folded(counted(rejections.length, "rejection"), paragraphs(rows, more(rejections.length, detail.list)));
}

function render(judged: Judged, detail: Detail): string {
  const { verdict, state } = judged;
  const { headline, action } = describeVerdict(judged);
  const rows = describeRows(judged);
  const { pull, head } = state;
  const others = head.pulls.filter((number) => number !== pull.number).map((number) => `#${number}`);
  const outputs = rows
    .filter(({ output, evidence }) => output || renderEvidence("", evidence))
    .slice(0, detail.outputs);
  return paragraphs(
    `### ${VERDICT_ICONS[verdict.state]} ${prose(headline)}`,
    prose(action),
    others.length > 0 &&
      `This commit is also the head of ${others.join(", ")}. Where they share a check, it shows the worst verdict.`,
    rows.length > 0 && table(rows, state, detail),
    ...outputs.flatMap(({ title, output, evidence }) => [
      renderEvidence(title, evidence, detail.text),
      output && folded(`Output of ${title}`, fenced(output)),
    ]),
    verdict.state !== "success" &&
      bullets("No longer counted", droppedDecisions(verdict.rows, state).map(describeDropped), detail),
    bullets("Exceptions", describeExceptions(verdict), detail),
    bullets("Warnings", describeWarnings(judged), detail),
    history(state, detail),
    verdict.state !== "success" && folded("Commands", HELP),
    `<sub>Commit \`${shortSha(pull.head)}\` · rules from ${prose(code(pull.target.branch))} · iteration ${verdict.iteration} · column ${verdict.column}</sub>`,
  );
}

/** The summary for people, in at most `room` bytes: GitHub does not say whether it counts bytes or characters. */
export function renderSummary(judged: Judged, room = 65_000): string {
  let text = "";
  for (const detail of DETAIL) {
    text = render(judged, detail);
    if (Buffer.byteLength(text) <= room) break;
  }
  return text;
}
