// A rejection follows the work: into a pull request with the same change, the rejected commit, or one of its files.

import { plain } from "../../base/text.ts";
import type { Pull } from "../pull/pull.ts";
import { openRecord } from "../record/open-record.ts";
import type { Decision, PullRecord, RejectedElsewhere } from "../record/record.ts";
import { isLifted, rejectionsIn } from "../state/in-force.ts";
import { notYetWeighed, type Request, readRequests } from "./requests.ts";

const MOST_KEPT = 10;

/** Another pull request that may have been rejected. */
export interface Other extends Pick<Pull, "number" | "head" | "comments" | "identity" | "now"> {
  /** We once put it in Todo. */
  sentBack: boolean;
}

export interface OwnWork {
  fingerprint: string;
  commits: string[];
  marks: string[];
}

/** Its rejections of this work. Those that are not on its record come with `request`, and must yet be weighed. */
export function rejectionsOf(other: Other, work: OwnWork): (RejectedElsewhere & { request?: Request })[] {
  const { number: pull } = other;
  const { record, trusted } = openRecord({ ...other, labelEvents: [], deletions: [] });
  const isAnswered = record.verdict?.column === "done";
  const holdsWork = ({ change, marks = [] }: Decision) =>
    marks.some((mark) => work.marks.includes(mark)) ||
    record.shown.some((showing) => showing.change === change && work.commits.includes(showing.head));
  const recorded = rejectionsIn(record)
    .filter((one) => (one.change === work.fingerprint && !isLifted(one, record)) || (!isAnswered && holdsWork(one)))
    .map(({ by, text = "", at }) => ({ pull, by, text: plain(text), at }));
  if (!work.commits.includes(other.head) && record.facts?.fingerprint !== work.fingerprint) return recorded.slice(-1);

  // Nothing looks at a closed pull request, so its record may be lost, or end before the rejection.
  if (!trusted && other.sentBack) return [{ pull, by: "", text: "", at: 0 }];
  const unweighed = notYetWeighed(readRequests({ ...other, labelEvents: [] }, false), record)
    .filter(({ kind, doubt }) => kind === "reject" && !doubt)
    .map((request) => ({ pull, by: request.by.login, text: plain(request.words), at: request.at, request }));
  return [...recorded.slice(-1), ...unweighed.slice(-5)];
}

/** As with its own rejections, a pull request needs a person from then on. One from each other pull request is enough. */
export function keepRejectedElsewhere(record: PullRecord, found: RejectedElsewhere[]): PullRecord {
  const latest = new Map([...record.rejectedElsewhere, ...found].map((rejection) => [rejection.pull, rejection]));
  return { ...record, rejectedElsewhere: [...latest.values()].slice(-MOST_KEPT) };
}
