import * as q from "../../../generated/queries.ts";
import { LOOP_LABEL, type LoopIssue } from "../../gate/loop/loop.ts";
import { sameCheckName } from "../../gate/pull/check-names.ts";
import { readMarker } from "../../gate/pull/markers.ts";
import { LABELS } from "../../gate/pull/pull.ts";
import type { Host, LoopHost } from "../../sync/host/host.ts";
import type { GitHub } from "../api/client.ts";
import { allNodes, batched, type Cursor, onCommit, readRepository } from "../api/graphql.ts";
import { timeOf, toActor, toComment } from "../api/nodes.ts";
import { applyWrite } from "./apply.ts";

export const loopsOn = (github: GitHub, publishes: Host["publishes"]): Omit<LoopHost, keyof Host> => ({
  async readLoops() {
    const fields = `${q.defaultBranch()} ${q.loopIssues({ first: 50, label: LOOP_LABEL })}`;
    const { repository, identity, now } = await readRepository<q.DefaultBranch & q.LoopIssues>(github, fields);
    const { url, defaultBranchRef } = repository;
    if (!defaultBranchRef) return null;

    const more = (cursor: Cursor) => batched(github)(q.loopIssues({ first: 100, label: LOOP_LABEL, ...cursor }));
    const nodes = await allNodes(more, repository.issues);
    const issues = nodes.flatMap(({ number, body, closed, closedAt, author, comments }): LoopIssue[] => {
      const { id, manual, since, about } = readMarker(body);
      if (toActor(author).login !== identity || typeof id !== "string") return [];
      const marked = { id, manual: manual === true, since: Number(since), about: String(about) };
      const said = comments.nodes.map((node) => toComment(node, "conversation"));
      return [{ number, ...marked, closedAt: closed ? Date.parse(closedAt ?? "") : null, comments: said }];
    });
    issues.sort((a, b) => a.number - b.number);
    return { identity, now, url, branch: defaultBranchRef.name, commit: defaultBranchRef.target.oid, issues };
  },

  async readMerged(branch) {
    const { nodes } = await batched(github)(q.mergedPulls({ branch }));
    const merged = nodes.map(({ number, mergedAt, mergeCommit }) => ({
      number,
      at: timeOf(mergedAt),
      commit: mergeCommit?.oid,
    }));
    return merged.sort((a, b) => b.at - a.at);
  },

  async readLastPass(ref, name) {
    const { api, repo } = github;
    const asked = { ...repo, ref, per_page: 100 };
    if (publishes === "check-run") {
      const runs = await api.paginate(api.rest.checks.listForRef, { ...asked, check_name: name, filter: "all" });
      const starts = runs.filter(({ conclusion }) => conclusion === "success").map((run) => timeOf(run.started_at));
      return starts.length > 0 ? Math.max(...starts) : undefined;
    }
    const all = await api.paginate(api.rest.repos.listCommitStatusesForRef, asked);
    const statuses = all.filter(({ context }) => sameCheckName(context, name));
    const pass = statuses.find(({ state }) => state === "success");
    // Newest first, so the last that links to that run is its start.
    return pass && timeOf(statuses.findLast(({ target_url }) => target_url === pass.target_url)?.created_at);
  },

  async openIssue(issue, text) {
    const { api, repo } = github;
    if (issue) {
      await api.rest.issues.update({ ...repo, issue_number: issue.number, ...text, state: "open" });
      await applyWrite(github, issue.number, { kind: "add-label", label: LABELS.todo });
      return;
    }
    const labels = [LOOP_LABEL, LABELS.todo];
    for (const label of labels) await applyWrite(github, 0, { kind: "create-label", label });
    await api.rest.issues.create({ ...repo, ...text, labels });
  },

  async closeIssue({ number }, why) {
    await applyWrite(github, number, { kind: "remove-label", label: LABELS.todo });
    await github.api.rest.issues.update({ ...github.repo, issue_number: number, state: "closed", state_reason: why });
  },

  async lastChange(commit, path) {
    const found = await batched(github)(onCommit(commit, q.lastChange({ path })));
    return found?.history.nodes[0]?.oid ?? commit;
  },
});
