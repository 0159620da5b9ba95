// What each kept thing is valid for. Open pull requests hold these values, so each hashes a fixed list of fields: a new
// setting or a reworded message must drop nobody's approval.

import { digest } from "../../base/digest.ts";
import type { Config } from "../../rules/config/config.ts";
import type { Cycle } from "../../rules/cycles/cycle.ts";
import type { Signed } from "../record/record.ts";
import { rejectionsIn } from "./in-force.ts";
import type { State } from "./state.ts";

export const selectionStamp = (cycle: Cycle, { facts, rules }: State): string =>
  digest(facts.fingerprint, cycle.hash, rules.config.model.send);

/** The same change on another merge base may have new users. Only a skip is bound to this: what was selected stays so. */
export const lookUpStamp = ({ jobs }: Cycle, { facts }: State): string =>
  digest(
    facts.mergeBase,
    jobs.map(({ steps }) => steps),
  );

/** A result holds for one commit and one text of its cycle. */
export const runStamp = (cycle: Cycle, commit: string): string => digest(commit, cycle.hash);

/** A signature is given to this content, under these terms for who may sign and how. */
export const signatureStamp = (content: unknown, { approval }: Config): string =>
  digest(content, {
    approvers: approval.approvers,
    "allow-author": approval["allow-author"],
    "require-sha": approval["require-sha"],
    "require-ticks": approval["require-ticks"],
    reviews: approval.reviews,
    "auto-approve-after": approval["auto-approve-after"],
  });

export const signedAs = ({ id, hash }: Cycle, { rules }: State): Signed => ({
  id,
  stamp: signatureStamp(hash, rules.config),
});

/** Ticks are cleared exactly when an approval would be dropped. */
export const ticksStamp = ({ stamp }: Signed, { facts, pull, record }: State, change = facts.fingerprint): string =>
  digest(stamp, change, pull.target.branch, rejectionsIn(record).at(-1)?.id);

/** A pass is carried past no change to its cycle or its target, and past no rejection. */
export const passStamp = ({ hash }: Cycle, { pull, record }: State): string =>
  digest(hash, pull.target.branch, pull.baseBranch, rejectionsIn(record).at(-1)?.id);
