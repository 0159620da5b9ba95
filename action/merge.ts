// The step between a `run` job's checkout and its toolchain. None of the pull request's code has run yet.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { getInput, info } from "@actions/core";
import { messageOf, UserError } from "../src/base/problem.ts";
import { listed, plain } from "../src/base/text.ts";
import { gitFailed } from "../src/change/git.ts";
import { shortSha } from "../src/gate/pull/pull.ts";
import { mergeLine } from "../src/render/job-log.ts";
import { DROPPED_OUTPUT } from "../src/render/sentences/results.ts";
import { commitInput, leaveForSummary, variable } from "./context.ts";
import { checkedOut, fetchMergeBase, inCheckout, tryInCheckout } from "./history.ts";

/** After the merge, nobody could tell that the checkout had taken the wrong commit. */
async function requireHead(): Promise<string> {
  const [head, has] = [getInput("head"), await checkedOut()];
  if (!has) {
    const remedy = "Put this step after the checkout, and install git 2.18 or later before that.";
    throw new UserError("The workspace is not a git repository.", remedy);
  }
  if (has === head) return head;
  const wrong = head ? `the job has commit ${shortSha(has)}, not ${shortSha(head)}` : "the input `head` is missing";
  throw new UserError(`Nothing was tested: ${wrong}; GitHub may have dropped the output \`head\`.`, DROPPED_OUTPUT);
}

/** The checkout sets LFS up in the repository only if the workflow asks for it. */
async function asCheckedOut() {
  const hasLfs = (await tryInCheckout(["config", "--local", "filter.lfs.smudge"])).ok;
  return { online: true, env: { GIT_LFS_SKIP_SMUDGE: hasLfs ? "0" : "1" } };
}

/** A merge moves a submodule's commit and leaves its files. Those of a checkout that took none are let be. */
async function updateSubmodules(): Promise<void> {
  if (!existsSync(join(variable("GITHUB_WORKSPACE"), ".git", "modules"))) return;
  const has = (...args: string[]) => inCheckout(["submodule", "foreach", "--quiet", ...args]);
  const [nested, shallow] = await Promise.all([
    has("git submodule foreach --quiet 'echo yes'"),
    has("git rev-parse --is-shallow-repository"),
  ]);
  const recursive = nested === "" ? [] : ["--recursive"];
  const depth = shallow.includes("true") ? ["--depth=1"] : [];
  await inCheckout(["submodule", "sync", ...recursive], { online: true });
  await inCheckout(["submodule", "update", "--init", "--force", ...depth, ...recursive], await asCheckedOut());
}

/** Gives the files that conflict. With none, the workspace holds the merge. */
async function mergeInto(base: string, head: string): Promise<string[]> {
  const mergeBase = await fetchMergeBase(base, head);
  if (!mergeBase) throw new UserError("This branch shares no commit with its target.", "Rebase it.");
  if (mergeBase === base) return [];

  const merged = await tryInCheckout(["merge", "--no-ff", "--no-commit", base], await asCheckedOut());
  if (!merged.ok) {
    const unmerged = await inCheckout(["ls-files", "--unmerged", "-z"]);
    if (unmerged === "") throw gitFailed(merged.stderr || merged.stdout);
    return [...new Set(unmerged.split("\0").flatMap((entry) => /\t(.*)/s.exec(entry)?.[1] ?? []))];
  }
  // The target is the first parent, as in the merge that GitHub makes.
  const args = ["commit-tree", "--no-gpg-sign", "-p", base, "-p", head, "-m", `Merge ${head} into ${base}`];
  await inCheckout(["reset", "--quiet", await inCheckout([...args, await inCheckout(["write-tree"])]), "--"]);
  await updateSubmodules();
  return [];
}

export async function merge(): Promise<void> {
  const base = commitInput("base");
  if (!base) return info("There is no target to merge into, so the commit is tested as it is.");
  const conflicts = await requireHead()
    .then((head) => mergeInto(base, head))
    .catch((error: unknown) => {
      leaveForSummary(mergeLine({ error: messageOf(error) }));
      throw error;
    });
  if (conflicts.length === 0) return info(`The workspace holds the head, merged into ${shortSha(base)}.`);
  leaveForSummary(mergeLine({ conflicts }));
  const files = listed(
    conflicts.map((path) => plain(path)),
    "and",
    20,
  );
  throw new UserError(
    `This branch conflicts with its target in ${files}.`,
    "Merge the target into it, or rebase it. Then resolve the conflicts and push.",
  );
}
