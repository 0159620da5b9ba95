import * as q from "../../../generated/queries.ts";
import { LOOP_LABEL } from "../../gate/loop/loop.ts";
import { type Comment, LABELS } from "../../gate/pull/pull.ts";
import { unless } from "../../sync/host/errors.ts";
import type { Write } from "../../sync/host/host.ts";
import type { GitHub } from "../api/client.ts";
import { graphql } from "../api/graphql.ts";
import { requestReview } from "./review-requests.ts";

const LOOKS: Record<string, { color: string; description: string }> = {
  [LABELS.approved]: { color: "0e8a16", description: "Add this to approve all that waits" },
  [LABELS.rejected]: { color: "b60205", description: "Add this to reject the change" },
  [LABELS.todo]: { color: "e99695", description: "Sent back to its author" },
  [LABELS.doing]: { color: "fbca04", description: "A draft, or commands are running or failed" },
  [LABELS.check]: { color: "1d76db", description: "Waits for a person" },
  [LABELS.done]: { color: "c2e0c6", description: "Verified" },
  [LOOP_LABEL]: { color: "5319e7", description: "A loop cycle that fails or is due" },
};

type Post = Write & { kind: "post" };

/** Null if it is not for a thread, or GitHub will not have it there. */
function postInThread({ api, repo }: GitHub, number: number, { body, file, thread }: Post) {
  const onPull = { ...repo, pull_number: number, body };
  if (thread !== undefined)
    return unless([404, 422], api.rest.pulls.createReplyForReviewComment({ ...onPull, comment_id: Number(thread) }));
  if (!file) return null;
  const onFile = { ...onPull, path: file.path, commit_id: file.commit, subject_type: "file" } as const;
  // GitHub refuses a path that is not in the diff, and any path of a diff that is too large.
  return unless([422], api.rest.pulls.createReviewComment(onFile));
}

async function post(github: GitHub, number: number, write: Post): Promise<Comment> {
  const { body } = write;
  const posted = await postInThread(github, number, write);
  const { data } =
    posted ?? (await github.api.rest.issues.createComment({ ...github.repo, issue_number: number, body }));
  const at = Date.parse(data.created_at);
  return {
    id: String(data.id),
    place: posted ? "thread" : "conversation",
    nodeId: data.node_id,
    url: data.html_url,
    author: { login: data.user?.login ?? "", bot: data.user?.type === "Bot" },
    body,
    createdAt: at,
    changedAt: at,
    editor: null,
    acknowledged: false,
  };
}

async function change(github: GitHub, number: number, write: Exclude<Write, Post>): Promise<unknown> {
  const { api, repo } = github;
  const { issues, pulls } = api.rest;
  switch (write.kind) {
    case "edit": {
      const edit = { ...repo, comment_id: Number(write.comment.id), body: write.body };
      return write.comment.place === "thread" ? pulls.updateReviewComment(edit) : issues.updateComment(edit);
    }
    case "delete": {
      const remove = write.comment.place === "thread" ? pulls.deleteReviewComment : issues.deleteComment;
      return unless([404], remove({ ...repo, comment_id: Number(write.comment.id) }));
    }
    case "react":
      // A locked conversation refuses a reaction, as a review may. The summary says the same.
      return unless([400, 403, 404, 422], graphql(github, `mutation { ${q.thumbsUp({ id: write.comment.nodeId })} }`));
    case "ask":
      return requestReview(github, number, write.reviewer);
    case "create-label":
      return unless([422], issues.createLabel({ ...repo, name: write.label, ...LOOKS[write.label] }));
    case "add-label":
      return issues.addLabels({ ...repo, issue_number: number, labels: [write.label] });
    case "remove-label":
      return unless([404], issues.removeLabel({ ...repo, issue_number: number, name: write.label }));
  }
}

export const applyWrite = (github: GitHub, number: number, write: Write): Promise<Comment | undefined> =>
  write.kind === "post" ? post(github, number, write) : change(github, number, write).then(() => undefined);
