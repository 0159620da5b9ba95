// Which events call for work, and on what. Most call for none, our own among them.
import type { Context } from "probot";
import { LOOP_LABEL } from "../src/gate/loop/loop.ts";
import type { Ended } from "../src/gate/pull/ended.ts";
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

/** A check on a commit has changed. One of the commit's `branches` may say that it is a merge group's. */
function onCommit(commit: string, branches: (string | null | undefined)[], ended?: Ended): Found {
  const ref = branches.find((name) => name?.startsWith("gh-readonly-queue/")) ?? undefined;
  // Later news of one check takes the place of earlier news.
  const delivery = `ended ${ended && ("run" in ended ? ended.run : ended.check)}`;
  return { kind: "commit", commit, ref, asks: ended && [{ kind: "ended", commit, ended, delivery }] };
}

const previewAsks = (name: string, state: string): Ask[] | undefined =>
  ["success", "failure", "error"].includes(state)
    ? [{ kind: "preview", name, delivery: `preview ${name}` }]
    : undefined;

function commentMatters({ action, sender, comment, changes }: CommentEvent): boolean {
  const byItsAuthor = sender?.login === comment.user?.login;
  if (byItsAuthor && sender?.type === "Bot" && comment.body?.startsWith(MARKER)) return false;
  return (action === "deleted" && !byItsAuthor) || mayMatter(comment.body) || mayMatter(changes?.body?.from);
}

type Heard = "issue_comment" | "merge_group" | "push" | OfCommit | OfPull | OfWorkflow;
type OfCommit = "check_run" | "check_suite" | "deployment_status" | "status";
type OfPull = `pull_request${"" | "_review" | "_review_comment"}`;
type OfWorkflow = "workflow_dispatch" | "workflow_run";

const READERS: { [Name in Heard]: (event: Context<Name>["payload"], origin: Origin) => Found } = {
  pull_request(event) {
    const label =
      event.action === "labeled" || event.action === "unlabeled" ? event.label?.name.toLowerCase() : undefined;
    const decides = label === LABELS.approved || label === LABELS.rejected;
    const retargets = event.action === "edited" && event.changes.base !== undefined;
    return decides || retargets || PULL_ACTIONS.includes(event.action) ? pull(event.pull_request.number) : null;
  },

  pull_request_review(event) {
    const isTalk = event.action === "submitted" && event.review.state === "commented" && !mayMatter(event.review.body);
    return isTalk ? null : pull(event.pull_request.number);
  },

  pull_request_review_comment: (event) => (commentMatters(event) ? pull(event.pull_request.number) : null),

  issue_comment(event) {
    if (!commentMatters(event)) return null;
    const { number, pull_request, labels } = event.issue;
    if (pull_request) return pull(number);
    return labels.some(({ name }) => name.toLowerCase() === LOOP_LABEL) ? { kind: "loops" } : null;
  },

  check_run(event, origin) {
    const { app, name, head_sha: commit, external_id } = event.check_run;
    // The runner's jobs are check runs too, and we hear of them when their run ends.
    if (app?.id !== origin.appId)
      return /^cycle ([0-9a-f]{10} |\$\{\{)/.test(name)
        ? null
        : onCommit(commit, [event.check_run.check_suite.head_branch]);
    if (event.action !== "rerequested" && event.action !== "requested_action") return null;

    const number = readExternalId(external_id).pull;
    if (number === 0) return { kind: "other-runs" };
    if (event.action === "rerequested") return pull(number, rerun(event.sender, origin));
    const kind = event.requested_action?.identifier;
    if (kind !== "approve" && kind !== "reject" && kind !== "verify") return null;
    const shownAt = Date.parse(event.check_run.completed_at ?? "") || undefined;
    const press = { by: event.sender.login, kind, commit } as const;
    return pull(number, { kind: "press", press, delivery: origin.delivery, receivedAt: Date.now(), shownAt });
  },

  check_suite({ action, check_suite, sender }, origin) {
    const commit = check_suite.head_sha;
    // The end of a workflow's re-run may be told in no other way.
    if (check_suite.app.id !== origin.appId)
      return action === "completed" && check_suite.app.slug === "github-actions"
        ? onCommit(commit, [check_suite.head_branch])
        : null;
    return action === "rerequested" ? { kind: "commit", commit, asks: [rerun(sender, origin)] } : null;
  },

  status({ sha, branches, context, state }) {
    const tips = branches.map(({ name, commit }) => (commit.sha === sha ? name : null));
    const found = onCommit(sha, tips);
    return found && { ...found, asks: previewAsks(context, state) };
  },

  deployment_status({ deployment: { sha, environment }, deployment_status: { state } }) {
    const asks = previewAsks(environment, state);
    return asks ? { kind: "commit", commit: sha, asks } : null;
  },

  push({ ref, before, after, created, deleted, repository }) {
    const branch = /^refs\/heads\/(.+)/.exec(ref)?.[1];
    if (branch === undefined || created || deleted) return null;
    return { kind: "push", branch, onDefault: branch === repository.default_branch, before, after };
  },

  merge_group: ({ action, merge_group }) =>
    action === "checks_requested" ? { kind: "group", commit: merge_group.head_sha, ref: merge_group.head_ref } : null,

  /** A run that names only a pull request is a person's. Ours also name the head and the cycles. */
  workflow_dispatch({ workflow, inputs, sender }, origin) {
    if (workflow !== RUNNER_WORKFLOW || inputs?.head || typeof inputs?.pr !== "string") return null;
    if (inputs.pr.trim().toLowerCase() === "all") return { kind: "sweep-repository" };
    const number = /^\s*#?([1-9]\d{0,8})\s*$/.exec(inputs.pr)?.[1];
    return number ? pull(Number(number), rerun(sender, origin)) : null;
  },

  /** The title only says where to look. Results are read from the run that the record names. */
  workflow_run({ action, workflow_run: run, repository }, origin) {
    const isRunner = run.path.split("@")[0] === RUNNER_WORKFLOW && run.event === "workflow_dispatch";
    const isOnDefault = run.head_branch === repository.default_branch && !run.event.startsWith("pull_request");
    if (action !== "completed") return null;
    if (!isRunner) return isOnDefault ? null : onCommit(run.head_sha, [run.head_branch], { run: run.id });
    if (!isOnDefault) return null;
    const subject = readRunTitle(run.display_title ?? "");
    if (!subject) return { kind: "sweep-repository" };
    return { ...subject, asks: [{ kind: "recheck", ended: run.id, delivery: origin.delivery }] };
  },
};

/** `payload` is signed, so it is taken to have its event's shape. */
export function subjectOf(event: string, payload: unknown, origin: Origin): Found {
  const found = Object.hasOwn(READERS, event) ? READERS[event as Heard](payload as never, origin) : null;
  if (found?.kind !== "pull") return found;
  const asks = readNews(payload as PullEvent).map((news): Ask => {
    // Later news of one comment, or of the pull request's state, takes the place of earlier news.
    const about = news.kind === "comment" ? `${news.place} ${news.id}` : (news.label ?? "state");
    return { kind: "news", news, delivery: about };
  });
  return { ...found, asks: [...(found.asks ?? []), ...asks] };
}
