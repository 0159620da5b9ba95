import { isSweep, type Task } from "./task.ts";

/** A task that is to run again. With `pause`, nothing of its installation runs until then. */
export interface Again {
  afterMs: number;
  tries: number;
  pause?: boolean;
}

/** Runs a task, and never throws. `stillMine` throws if another replica may have taken the task over. */
export type RunTask = (task: Task, stillMine: () => Promise<void>) => Promise<Again | undefined>;

/** A task is delayed until a retry, a rate limit's end or a busy installation's turn. */
export type Counts = Record<"waiting" | "active" | "delayed", number>;

/** Holds tasks, folds those with one key, and runs no two of those at a time. */
export interface Backend {
  /** If it throws, it is given the tasks again. */
  put(tasks: Task[]): Promise<void>;
  /** Where there are replicas: true for only one of them in each period. */
  claim?(name: string, periodMs: number): Promise<boolean>;
  count(): Promise<Counts>;
  /** Resolves once it has no work in hand that would be lost. More may still be put. */
  drain(): Promise<void>;
}

/** An installation's sweep stands in a line of its own, so that its people do not wait behind it. */
export const laneOf = (task: Task): string => `${task.installation}${isSweep(task) ? " sweep" : ""}`;

/** How many of the slots one lane may fill. GitHub also frowns on many requests at once from one installation. */
export const shareOf = (task: Task, concurrency: number): number =>
  isSweep(task) ? 1 : Math.min(8, Math.ceil(concurrency / 4));
