import { LOOP_LABEL, type LoopIssue } from "../gate/loop/loop.ts";
import { LABELS } from "../gate/pull.ts";
import { readMarker } from "../gate/record/markers.ts";
import { applyWrite } from "./apply.ts";
import type { GitHub } from "./client.ts";
import { allNodes, batched, graphql, inRepository, PAGE_INFO, type Page, quoted } from "./graphql.ts";
import { ACTOR, type ActorNode, COMMENT, type CommentNode, toActor, toComment } from "./nodes.ts";

interface IssueNode {
  number: number;
  body: string;
  closed: boolean;
  closedAt: string | null;
  author: ActorNode;
  comments: { nodes: CommentNode[] };
}

export interface Loops {
  identity: string;
  now: number;
  /** The default branch's tip. */
  commit: string;
  url: string;
  /** Ours, oldest first. */
  issues: LoopIssue[];
}

const issuesPage = (paging: string) => `issues(${paging}, labels: [${quoted(LOOP_LABEL)}]) { ${PAGE_INFO} nodes {
  number body closed closedAt author ${ACTOR} comments(last: 50) { nodes { ${COMMENT} } } } }`;

/** Null for a repository that has no commit. */
export async function readLoops(github: GitHub): Promise<Loops | null> {
  const fields = `url defaultBranchRef { target { oid } } ${issuesPage("first: 50")}`;
  const { data, now } = await graphql<{
    viewer: { login: string };
    repository: { url: string; defaultBranchRef: { target: { oid: string } } | null; issues: Page<IssueNode> };
  }>(github, `{ viewer { login } ${inRepository(github, fields)} }`);
  const { url, defaultBranchRef } = data.repository;
  if (!defaultBranchRef) return null;

  const identity = data.viewer.login;
  const nodes = await allNodes(data.repository.issues, (paging) => batched(github)(issuesPage(paging)));
  const issues = nodes.flatMap(({ number, body, closed, closedAt, author, comments }): LoopIssue[] => {
    const { id, manual, since, about } = readMarker(body);
    if (toActor(author).login !== identity || typeof id !== "string") return [];
    const state = {
      manual: manual === true,
      since: Number(since),
      about: String(about),
      closedAt: closed ? Date.parse(closedAt ?? "") : null,
    };
    return [{ number, id, ...state, comments: comments.nodes.map((node) => toComment(node, "conversation")) }];
  });
  return {
    identity,
    now,
    url,
    commit: defaultBranchRef.target.oid,
    issues: issues.sort((a, b) => a.number - b.number),
  };
}

export async function openIssue(
  github: GitHub,
  issue: LoopIssue | undefined,
  text: { title: string; body: string },
): Promise<void> {
  const { api, repo } = github;
  if (issue) {
    await api.rest.issues.update({ ...repo, issue_number: issue.number, ...text, state: "open" });
    await applyWrite(github, issue.number, { kind: "add-label", label: LABELS.todo });
    return;
  }
  const labels = [LOOP_LABEL, LABELS.todo];
  for (const label of labels) await applyWrite(github, 0, { kind: "create-label", label });
  await api.rest.issues.create({ ...repo, ...text, labels });
}

export async function closeIssue(
  github: GitHub,
  { number }: LoopIssue,
  why: "completed" | "not_planned",
): Promise<void> {
  await applyWrite(github, number, { kind: "remove-label", label: LABELS.todo });
  await github.api.rest.issues.update({ ...github.repo, issue_number: number, state: "closed", state_reason: why });
}

/** The commit that last changed a file. */
export async function lastChange(github: GitHub, commit: string, path: string): Promise<string> {
  const history = `history(first: 1, path: ${quoted(path)}) { nodes { oid } }`;
  const found = await batched(github)<{ history: { nodes: { oid: string }[] } }>(
    `object(oid: ${quoted(commit)}) { ... on Commit { ${history} } }`,
  );
  return found.history.nodes[0]?.oid ?? commit;
}
