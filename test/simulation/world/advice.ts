// Reads the check and the summary as a blocked user would, and turns what they say into acts.
import type { Act } from "./history.ts";
import type { SimPull } from "./pull.ts";
import { CONFIG, TEAM } from "./repository.ts";
import { teamRunOn } from "./team.ts";
import type { World } from "./world.ts";

/** People with write permission who never push. */
const REVIEWERS = ["reviewer", "colleague", "admin"];

function approvals(pull: SimPull, text: string): Act[] {
  const [, who, command] = /^(.*) can (?:tick the boxes and )?comment `(\/approve[^`]*)`/.exec(text);
  const named = [...who.matchAll(/`([^`]+)`/g)].map(([, name]) => (name === TEAM ? "colleague" : name));
  const people = new Set([...named, ...(/anyone with write/i.test(who) ? REVIEWERS.slice(0, 2) : [])]);
  const sha = command.includes(pull.head.sha.slice(0, 12)) ? 0 : undefined;
  const ticks = text.includes("tick the boxes") ? [{ do: "tick" }] : [];
  return [...ticks, ...[...people].map((by) => ({ do: "approve", by, sha }))];
}

/** Each way out that the text names. */
function waysOut(world: World, pull: SimPull, text: string): Act[][] {
  const verify = { do: "verify", by: "author" };
  const fix = { do: "push", file: "c.js", edition: `fix ${world.order}` };
  const isShared = teamRunOn(world, pull.head)?.pull !== pull;
  const rejecter = /or (\S+) or a maintainer can /.exec(text)?.[1];
  const sha = text.includes(`/approve ${pull.head.sha.slice(0, 12)}`) ? 0 : undefined;
  const ticks = text.includes("tick the boxes") ? [{ do: "tick" }] : [];
  const ways: [RegExp, () => Act[]][] = [
    [/can push a fix\. `verify-cycles lint`/, () => [{ ...fix, drop: CONFIG, rebased: true }]],
    [/push a fix[,;]|Push a commit/, () => [fix]],
    [/get `e2e` to pass/, () => [{ do: "check", state: "success" }, verify]],
    [/(?<!then )comment `\/verify`/, () => [verify]],
    [/Comment `\/verify` to start it/, () => [isShared && text.includes("another pull request too") ? fix : verify]],
    [/`\/verify allow`/, () => [{ do: "allow", by: "reviewer" }]],
    [/mark it ready/, () => [{ do: "draft" }]],
    [/can repair them/, () => [{ do: "configure" }]],
    [/admin can `\/verify override REASON`/, () => [{ do: "override", by: "admin" }]],
    [/comment `\/approve/, () => approvals(pull, text)],
    // The rejecter may have pushed since; the admin is a maintainer who never does.
    [
      /a maintainer can (tick the boxes and )?`\/approve/,
      () => [...ticks, { do: "approve", by: REVIEWERS.includes(rejecter) ? rejecter : "admin", sha }],
    ],
  ];
  return ways.filter(([pattern]) => pattern.test(text)).map(([, acts]) => acts());
}

/** Null if the check is green. No acts if it names nothing to do. */
export function adviceFor(world: World, blocked: SimPull): { text: string; acts: Act[] } | null {
  const check = world.checkOn(blocked.head, world.requiredCheck(blocked));
  if (check?.state === "success") return null;
  if (!check) return { text: "There is no check.", acts: [] };
  if (/comment \/verify to retry|^Waiting for GitHub/.test(check.title))
    return { text: check.title, acts: [{ do: "verify", by: "author", pull: blocked.number }] };

  const pull = world.pulls[Number(/^#(\d+):/.exec(check.title)?.[1]) - 1] ?? blocked;
  const summary = pull.comments.find(({ id }) => id === pull.summary)?.body ?? "";
  const action = summary.split("\n")[3] ?? "";
  const text = `${check.title} / ${action}`;
  const pointsThere = /See the summary|^#\d/.test(check.title) || check.title.endsWith(action.replaceAll("`", ""));
  const ways = pointsThere ? waysOut(world, pull, action) : [];
  const acts = ways[(world.history.choice ?? 0) % ways.length] ?? [];
  return { text, acts: acts.map((act) => ({ ...act, pull: pull.number })) };
}
