import { sameCheckName } from "./check-names.ts";
import type { CommitCheck } from "./pull.ts";

/** What an event says has ended on a commit: a workflow's run, or a check from outside Actions. */
export type Ended = { run: number } | { check: string; passed: boolean };

/** GitHub's reads can lag behind its events. */
export const showsEnd = (checks: CommitCheck[], ended: Ended): boolean =>
  "run" in ended
    ? checks.every(({ run, state }) => run?.id !== ended.run || (run.ended && state !== "pending"))
    : checks.some(
        ({ name, state }) =>
          sameCheckName(name, ended.check) && state !== "pending" && (state === "success") === ended.passed,
      );
