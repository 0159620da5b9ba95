import type { Cycle } from "../../rules/cycles/cycle.ts";
import type { Pass } from "../record/record.ts";
import type { State } from "./state.ts";

/** A pass of an earlier commit that holds for this one. */
export const carriedPass = ({ id }: Cycle, { record, pull }: State): Pass | undefined =>
  record.passes?.find((pass) => pass.id === id && pass.carriedTo === pull.head);
