import { digest } from "../../base/digest.ts";
import { clip } from "../../base/text.ts";
import type { Verdict } from "../../gate/judge.ts";
import { sameCheckName } from "../../gate/pull/check-names.ts";
import type { CommitCheck } from "../../gate/pull/pull.ts";

/** The required check, as it should be. It is never neutral or skipped, since GitHub passes both. */
export interface Check {
  name: string;
  commit: string;
  state: Verdict["state"];
  title: string;
  /** Markdown, for a check run. */
  summary: string;
  url: string;
  /** The pull request whose verdict it is; 0 for a merge group. */
  pull: number;
  /** For a merge group, which has no record: the workflow run that its commands are in. */
  run?: number;
}

/** GitHub takes 1,000 statuses of one name on a commit, and the last stands for ever. This is the one to end on. */
export const lastCheck = (check: Check): Check => ({
  ...check,
  state: "failure",
  title: "This commit has nearly all the statuses that GitHub allows. Push a commit to go on; an empty one will do.",
});

export const externalIdOf = ({ pull, run, summary }: Check): string => `${pull}:${run ?? 0}:${digest(summary)}`;

export function readExternalId(externalId = ""): { pull: number; run: number } {
  const [pull = 0, run = 0] = externalId.split(":").map((part) => Number(part) || 0);
  return { pull, run };
}

/** The workflow run that a check of ours stands for, or 0. With `identity`, a status by anyone else stands for none. */
export function runOfCheck(check: CommitCheck | undefined, identity = check?.creator): number {
  const link = check?.kind === "status" && check.creator === identity ? check.url : "";
  return readExternalId(check?.externalId).run || Number(/\/runs\/(\d+)$/.exec(link)?.[1] ?? 0);
}

export interface Publisher {
  /** How the required check is written. */
  publishes: CommitCheck["kind"];
  /** "full" if the commit has no room for this check, nor for any after it. */
  publish(check: Check, previous: CommitCheck | undefined): Promise<"full" | undefined>;
}

/** A commit's checks as they were read, for one who writes there as `identity`. */
export function checksOn(host: Publisher, checks: CommitCheck[], identity: string) {
  /** Anyone's status replaces ours of that name; another App's check run stands beside ours. */
  const named = (name: string) =>
    checks
      .filter(({ kind, creator }) => kind === host.publishes && (kind === "status" || creator === identity))
      .find((check) => sameCheckName(check.name, name));

  function has(check: Check): boolean {
    const shown = named(check.name);
    if (shown?.title !== check.title) return false;
    if (shown.kind === "check-run") return shown.state === check.state && shown.externalId === externalIdOf(check);
    const state = check.state === "waiting" ? "pending" : check.state;
    return shown.state === state && (shown.creator ?? identity) === identity;
  }

  /** Writes a check unless the commit shows it already. */
  async function publish(check: Check) {
    if (has(check)) return "shown";
    if (has(lastCheck(check))) return "full";
    return (await host.publish(check, named(check.name))) ?? "written";
  }
  return { named, has, publish };
}

const WORST_FIRST: Check["state"][] = ["failure", "waiting", "pending", "success"];

/** A check belongs to a commit, so pull requests that share a head share it. Each must arrive at the same one. */
export function worstCheck(first: Check, others: Check[]): Check {
  if (others.length === 0) return first;
  const rank = (check: Check) => WORST_FIRST.indexOf(check.state);
  const [worst = first] = [first, ...others].sort((a, b) => rank(a) - rank(b) || a.pull - b.pull);
  return { ...worst, name: first.name, title: clip(`#${worst.pull}: ${worst.title}`, 140) };
}
