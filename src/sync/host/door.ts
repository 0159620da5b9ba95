import type { Job, Start } from "../../gate/requirements/command.ts";
import type { Selected, SelectionRequest } from "../../select/selection.ts";
import { Impossible } from "./errors.ts";

/** Cycles to run, each in a job of its own. */
export interface Work {
  jobs: Job[];
  /** The commit to run them on. */
  head: string;
  /** The trusted commit that holds them. */
  rules: string;
  /** 0 if they are not for a pull request. */
  pull: number;
}

/** What the front door can do, and what it knows beyond the pull request's number. With none of it, we only read results. */
export interface Door {
  select?: (request: Omit<SelectionRequest, "env">) => Promise<Pick<Selected, "selections" | "warnings">>;
  /** Throws `Impossible` if the workflow cannot be started until someone mends it. */
  start?(work: Work): Promise<{ run: number; attempt: number }>;
  /** Has another pull request looked at afresh, in its own turn. */
  wake?(pull: number): Promise<unknown>;
  /** A dispatch or a re-run, which means what `/verify WORDS` means. */
  rerun?: { by: string; words: string };
  /** Read finished results again, since a job may have been re-run. */
  recheck?: boolean;
  /** A run whose cycle jobs are over, though the run itself goes on to report them. */
  ended?: number;
  planFailed?: boolean;
}

/** Null if there is nothing to start, or this door starts nothing. */
export async function startWork(door: Door, work: Work): Promise<Start | null> {
  if (!door.start || work.jobs.length === 0) return null;
  return door.start(work).catch((error: unknown) => {
    if (error instanceof Impossible) return { impossible: error.message };
    throw error;
  });
}
