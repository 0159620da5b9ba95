const MARKER = /^<!-- verify-cycles:(record|checklist|notice) [^]*?-->\s*/;
const STATES = { error: "failure", action_required: "pending" };
const COLUMNS = ["todo", "doing", "check", "done"];

/** The ways in which a pull request can stand, to match its page against. */
export const RUNNING = { check: "pending", column: "doing" };
export const FAILED = { check: "failure", column: "doing" };
export const WAITING = { check: "pending", column: "check" };
export const REJECTED = { check: "failure", column: "todo" };
export const GREEN = { check: "success", column: "done" };

/** What a reader sees of one of our comments: all but the hidden marker. */
export const shown = (comment) => comment.body.replace(MARKER, "");

/** The check of that name on a commit, be it a status or a check run. Its `state` is "missing" if there is none. */
export function checkOn(repository, sha, name = "verify-cycles") {
  const run = repository.checks.runs(sha).find((each) => each.name === name);
  const status = repository.checks.statuses(sha).find((each) => each.context === name);
  if (!run && !status) return { state: "missing", description: "" };
  const state = run ? (run.conclusion ?? "pending") : status.state;
  return { state: STATES[state] ?? state, description: run?.output.title ?? status?.description, run, status };
}

/** What a person sees on a pull request's page now. `login` is the gate's. */
export function view(pull, login) {
  const ours = [...pull.comments, ...(pull.reviewComments ?? [])]
    .filter((comment) => comment.author === login)
    .sort((a, b) => a.id - b.id);
  const ofKind = (kind) => ours.filter((comment) => comment.body.match(MARKER)?.[1] === kind);
  const labels = pull.labels.map(({ name }) => name);
  const check = checkOn(pull.repository, pull.head);
  const [summaries, checklists] = [ofKind("record"), ofKind("checklist")];
  return {
    /** "success", "failure", "pending" or "missing". */
    check: check.state,
    description: check.description,
    /** Several columns at once show joined by "+". */
    column: COLUMNS.filter((column) => labels.includes(`verify:${column}`)).join("+"),
    labels,
    summary: summaries.map(shown).join("\n"),
    /** The summary's first two lines with text, which must say what blocks and who can act. */
    headline: summaries.flatMap((summary) => shown(summary).split("\n").filter(Boolean).slice(0, 2)).join("\n"),
    /** Our answers to commands and other notices, as text, oldest first. */
    replies: ofKind("notice").map(shown),
    /** These are the comments themselves, to read, edit, tick, reply to or delete. */
    summaries,
    checklists,
    checklist(text) {
      const checklist = checklists.find((comment) => shown(comment).includes(text));
      if (!checklist) throw new Error(`No checklist mentions "${text}".`);
      return checklist;
    },
    /** The line of the summary's table that mentions `text`. */
    row: (text) => summaries[0]?.body.split("\n").find((line) => line.startsWith("|") && line.includes(text)),
    reactionsTo: (comment) => comment.reactions.filter(({ by }) => by === login).map(({ content }) => content),
  };
}
