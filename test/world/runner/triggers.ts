import picomatch from "picomatch";
import { ACTIONS_BOT } from "../../stand-in/access.ts";
import { diff } from "../../stand-in/git/diff.ts";

const PULL_TYPES = ["opened", "synchronize", "reopened"];
const DEFAULT_TYPES = { pull_request: PULL_TYPES, pull_request_target: PULL_TYPES, merge_group: ["checks_requested"] };

const branchOf = (ref) => ref.replace("refs/heads/", "");

/**
 * The ways in which Actions sees a webhook event. `source` is the commit that holds the workflow file and is
 * GITHUB_SHA; `sha` and `branch` are what the run is listed under; `target` is what a `branches` filter looks at.
 */
export function occasions(repository, { name, payload }) {
  const { defaultBranch } = repository;
  const at = (ref, sha) => [{ event: name, ref, source: sha, sha, branch: branchOf(ref), target: branchOf(ref) }];
  const [trusted] = at(`refs/heads/${defaultBranch}`, repository.tip());
  if (name === "push") return at(payload.ref, payload.after);
  if (name === "workflow_dispatch") return at(payload.ref, repository.tip(branchOf(payload.ref)));
  if (name === "merge_group") {
    const { head_ref, head_sha, base_ref } = payload.merge_group;
    return [{ ...at(head_ref, head_sha)[0], target: branchOf(base_ref) }];
  }
  // It runs the deployed commit's own copy. One that names a commit has no branch.
  if (name === "deployment_status") return at("", payload.deployment.sha);
  if (name === "workflow_run") return [{ ...trusted, target: payload.workflow_run.head_branch }];
  if (!payload.pull_request) return [trusted];

  const { number, head, base } = payload.pull_request;
  const pull = repository.issues.get(number);
  const onHead = { sha: head.sha, branch: head.ref, target: base.ref, headRepository: pull.headRepository };
  const isFork = pull.headRepository !== repository;
  const source = testMerge(pull, head.sha);
  const untrusted = source ? [{ ...onHead, event: name, ref: `refs/pull/${number}/merge`, source, isFork }] : [];
  return name === "pull_request" ? [{ ...trusted, ...onHead, event: "pull_request_target" }, ...untrusted] : untrusted;
}

/** A pull request with conflicts has no merge commit, and starts nothing that would run from one. */
function testMerge(pull, head) {
  try {
    return pull.createMerge([pull.baseTip, head], pull.author);
  } catch {
    return undefined;
  }
}

export function isStartedBy(workflow, occasion, repository, payload) {
  const { event, target } = occasion;
  const filters = workflow.triggers[event];
  if (!filters || workflow.state !== "active") return false;
  // What GITHUB_TOKEN does starts no run. A dispatch does, but never comes this way.
  if (payload.sender.login === ACTIONS_BOT && event !== "workflow_run") return false;
  const types = filters.types ?? DEFAULT_TYPES[event];
  if (types && ![types].flat().includes(payload.action)) return false;
  if (event === "workflow_run" && !filters.workflows.includes(payload.workflow.name)) return false;
  if (payload.schedule && !filters.some(({ cron }) => cron === payload.schedule)) return false;
  if (event === "push" && filters.tags && !filters.branches) return false;
  if (!passes(filters.branches, filters["branches-ignore"], [target])) return false;
  if (!filters.paths && !filters["paths-ignore"]) return true;
  return passes(filters.paths, filters["paths-ignore"], changedPaths(repository, payload));
}

function changedPaths(repository, { pull_request, created, before, after }) {
  const files = pull_request
    ? repository.issues.get(pull_request.number).files
    : diff(repository.objects, created ? repository.tip() : before, after);
  return files.flatMap(({ filename, previous_filename = filename }) => [filename, previous_filename]);
}

function passes(wanted, ignored, names) {
  const lastMatch = (globs, name) =>
    [globs].flat().findLast((glob) => picomatch(glob.replace(/^!/, ""), { dot: true })(name));
  const matches = (globs, name) => lastMatch(globs, name)?.startsWith("!") === false;
  return names.some((name) => (!wanted || matches(wanted, name)) && !(ignored && matches(ignored, name)));
}
