export const TASK = "TASK.md";
export const PLAN = "PLAN.md";
export const STEP = "STEP.md";
export const REPORT = "REPORT.md";
export const ROOT_ARTIFACTS = [TASK, PLAN, STEP, REPORT];

export const REVISE = "<Restarted: revise this file in the light of the cause, then delete this line>";

export const AGENT_STATE = ".github/agent-state";
/** Names the current run. */
export const RUN_FILE = `${AGENT_STATE}/run.json`;
export const RUNS = `${AGENT_STATE}/runs`;
/** Where rounds are kept by those who start no run. */
export const LOOSE_ROUNDS = `${AGENT_STATE}/cycles`;
/** What every new run makes afresh. */
export const AFTER_PLAN = [STEP, REPORT, LOOSE_ROUNDS];

export const ARTIFACT_GLOBS = [...ROOT_ARTIFACTS, `${AGENT_STATE}/*`];

export const isArtifact = (path: string): boolean =>
  ROOT_ARTIFACTS.includes(path) || path.startsWith(`${AGENT_STATE}/`);

/** One plain path segment, so that no id reaches outside the state folder. */
export const isRunId = (id: string): boolean => /^[a-z0-9][\w.-]{0,79}$/i.test(id);

/** cycle.md is the journal. `accepted` holds TASK.md and PLAN.md as they were when their gates passed. */
export const inRun = (run: string, part: "cycle.md" | "references" | "accepted" | "steps") => `${RUNS}/${run}/${part}`;

export const stepFolder = (run: string | null, step: string): string =>
  run === null ? `${LOOSE_ROUNDS}/${step}` : `${inRun(run, "steps")}/${step}`;

/** The plan's rounds are kept as a step's are, under this id. */
export const PLAN_REVIEW = "plan";

export const ROUND_FILE = /(?:^|\/)cycle-(\d{1,6})-(service|checks|critic|plan)\.md$/;
export type RoundPart = "service" | "checks" | "critic" | "plan";

export const roundFile = (folder: string, round: number, part: RoundPart): string =>
  `${folder}/cycle-${String(round).padStart(2, "0")}-${part}.md`;
