// Which events call for work, and on what. Most call for none, our own among them.
import type { Context } from "probot";
import { LOOP_LABEL } from "../src/gate/loop/loop.ts";
import { LABELS } from "../src/gate/pull/pull.ts";
import { type PullEvent, readNews } from "../src/github/read/read-news.ts";
import { readExternalId } from "../src/sync/host/check.ts";
import { RUNNER_WORKFLOW } from "../src/tools/init/workflows.ts";
import type { Ask, Subject } from "./queue/task.ts";
import { readRunTitle } from "./work/start-run.ts";

type Found = (Subject & { asks?: Ask[] }) | null;
type Origin = { appId: number; delivery: string };
type Person = { login: string; type?: string } | null | undefined;

interface CommentEvent {
  action: string;
  sender: Person;
  comment: { body: string | null; user: Person };
  changes?: { body?: { from: string } };
}

const MARKER = "<!-- verify-cycles:";
const PULL_ACTIONS = ["opened", "reopened", "synchronize", "ready_for_review", "converted_to_draft", "closed"];

/** Only a sieve. The gate decides what is a command. */
const mayMatter = (text?: string | null) =>
  /[/／](approve|unapprove|reject|verify)|<!-- verify-cycles:/i.test(text ?? "");

const pull = (number: number, ...asks: Ask[]): Found => ({ kind: "pull", number, asks });
const rerun = (sender: Person, { delivery }: Origin): Ask => ({ kind: "rerun", by: sender?.login ?? "", delivery });

function commentMatters({ action, sender, comment, changes }: CommentEvent): boolean {
  const byItsAuthor = sender?.login === comment.user?.login;
  if (byItsAuthor && sender?.type === "Bot" && comment.body?.startsWith(MARKER)) return false;
  return (action === "deleted" && !byItsAuthor) || mayMatter(comment.body) || mayMatter(changes?.body?.from);
}

function onPull(event: Context<"pull_request">["payload"]): Found {
  const label =
    event.action === "labeled" || event.action === "unlabeled" ? event.label?.name.toLowerCase() : undefined;
  const decides = label === LABELS.approved || label === LABELS.rejected;
  const retargets = event.action === "edited" && event.changes.base !== undefined;
  return decides || retargets || PULL_ACTIONS.includes(event.action) ? pull(event.pull_request.number) : null;
}

function onReview(event: Context<"pull_request_review">["payload"]): Found {
  const isTalk = event.action === "submitted" && event.review.state === "commented" && !mayMatter(event.review.body);
  return isTalk ? null : pull(event.pull_request.number);
}

const onThreadComment = (event: Context<"pull_request_review_comment">["payload"]): Found =>
  commentMatters(event) ? pull(event.pull_request.number) : null;

function onComment(event: Context<"issue_comment">["payload"]): Found {
  if (!commentMatters(event)) return null;
  const { number, pull_request, labels } = event.issue;
  if (pull_request) return pull(number);
  return labels.some(({ name }) => name.toLowerCase() === LOOP_LABEL) ? { kind: "loops" } : null;
}

function onCheckRun(event: Context<"check_run">["payload"], origin: Origin): Found {
  const { app, name, head_sha: commit, external_id } = event.check_run;
  // The runner's jobs are check runs too, and we hear of them when their run ends.
  if (app?.id !== origin.appId) return /^cycle ([0-9a-f]{10} |\$\{\{)/.test(name) ? null : { kind: "commit", commit };
  if (event.action !== "rerequested" && event.action !== "requested_action") return null;

  const number = readExternalId(external_id).pull;
  if (number === 0) return { kind: "other-runs" };
  if (event.action === "rerequested") return pull(number, rerun(event.sender, origin));
  const kind = event.requested_action?.identifier;
  if (kind !== "approve" && kind !== "reject" && kind !== "verify") return null;
  const press = { by: event.sender.login, kind, commit } as const;
  return pull(number, { kind: "press", press, delivery: origin.delivery, receivedAt: Date.now() });
}

function onCheckSuite({ action, check_suite, sender }: Context<"check_suite">["payload"], origin: Origin): Found {
  const commit = check_suite.head_sha;
  if (check_suite.app.id !== origin.appId) return null;
  return action === "rerequested" ? { kind: "commit", commit, asks: [rerun(sender, origin)] } : null;
}

const onStatus = ({ sha }: Context<"status">["payload"]): Found => ({ kind: "commit", commit: sha });

function onPush({ ref, before, after, created, deleted, repository }: Context<"push">["payload"]): Found {
  const branch = /^refs\/heads\/(.+)/.exec(ref)?.[1];
  if (branch === undefined || created || deleted) return null;
  return { kind: "push", branch, onDefault: branch === repository.default_branch, before, after };
}

const onMergeGroup = ({ action, merge_group }: Context<"merge_group">["payload"]): Found =>
  action === "checks_requested" ? { kind: "group", commit: merge_group.head_sha, ref: merge_group.head_ref } : null;

/** A run that names only a pull request is a person's. Ours also name the head and the cycles. */
function onDispatch({ workflow, inputs, sender }: Context<"workflow_dispatch">["payload"], origin: Origin): Found {
  if (workflow !== RUNNER_WORKFLOW || inputs?.head || typeof inputs?.pr !== "string") return null;
  if (inputs.pr.trim().toLowerCase() === "all") return { kind: "sweep-repository" };
  const number = /^\s*#?([1-9]\d{0,8})\s*$/.exec(inputs.pr)?.[1];
  return number ? pull(Number(number), rerun(sender, origin)) : null;
}

/** The title only says where to look. Results are read from the run that the record names. */
function onRun({ action, workflow_run: run, repository }: Context<"workflow_run">["payload"], origin: Origin): Found {
  const isRunner = run.path.split("@")[0] === RUNNER_WORKFLOW && run.event === "workflow_dispatch";
  if (action !== "completed" || !isRunner || run.head_branch !== repository.default_branch) return null;
  const subject = readRunTitle(run.display_title ?? "");
  if (!subject) return { kind: "sweep-repository" };
  return { ...subject, asks: [{ kind: "recheck", ended: run.id, delivery: origin.delivery }] };
}

const READERS = new Map<string, (payload: never, origin: Origin) => Found>([
  ["check_run", onCheckRun],
  ["check_suite", onCheckSuite],
  ["issue_comment", onComment],
  ["merge_group", onMergeGroup],
  ["pull_request", onPull],
  ["pull_request_review", onReview],
  ["pull_request_review_comment", onThreadComment],
  ["push", onPush],
  ["status", onStatus],
  ["workflow_dispatch", onDispatch],
  ["workflow_run", onRun],
]);

/** `payload` is signed, so it is taken to have its event's shape. */
export function subjectOf(event: string, payload: unknown, origin: Origin): Found {
  const found = READERS.get(event)?.(payload as never, origin) ?? null;
  if (found?.kind !== "pull") return found;
  const asks = readNews(payload as PullEvent).map((news): Ask => {
    // Later news of one comment, or of the pull request's state, takes the place of earlier news.
    const about = news.kind === "comment" ? `${news.place} ${news.id}` : (news.label ?? "state");
    return { kind: "news", news, delivery: about };
  });
  return { ...found, asks: [...(found.asks ?? []), ...asks] };
}
