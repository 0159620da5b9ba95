import * as z from "zod/mini";
import { parseDuration } from "../../base/duration.ts";
import { BOUNDARIES, CAUSES, FLOW_DEFAULTS, type FlowSettings } from "./flow-settings.ts";

const DESCRIPTIONS: Record<keyof FlowSettings, string> = {
  enforce: "Make the phase gates rows of the required check, and hold agents to an open flow.",
  "quality-gates": "Commands that run after every round, and that REPORT.md must account for.",
  agents: "The commands that flow run drives. Each gets its prompt on standard input.",
  timeout: "How long one agent command or quality gate may take.",
  "max-plan-refinements": "How often a plan, or any other malformed artifact, is handed back to its writer.",
  "max-rounds": "Rounds of implementer, checks and critic for one step. unbounded goes on while there is progress.",
  "max-no-progress": "Rounds in a row without fewer failing checks or blockers, before the plan must be made again.",
  "max-restarts": "How often flow run may restart by itself.",
  order: "Take steps as they are written, or by their Depends on.",
  "accept-soft-fail": "Accept a step on SOFT_FAIL when its checks pass.",
  "stop-on-hard-fail": "Stop at a HARD_FAIL. When false, the step goes round again.",
  "carry-forward": "Hand the last round's findings to the next implementer and critic.",
  "restart-from": "Restart from this phase, whatever the cause. By default the cause decides.",
  "restart-on": "Causes on which flow run restarts by itself, where it would end with RESTART_REQUIRED.",
};

function setting<Key extends keyof FlowSettings>(key: Key, schema: z.ZodMiniType<FlowSettings[Key]>) {
  const described = z._default(schema, FLOW_DEFAULTS[key] as never).check(z.describe(DESCRIPTIONS[key]));
  return { [key]: described } as Record<Key, typeof described>;
}

const command = z.string().check(z.trim(), z.minLength(1, "must be a command"));
const agent = (description: string) => z.optional(command).check(z.describe(description));
const count = (least: number) => z.int().check(z.minimum(least));
const rounds = z.union([count(1), z.literal("unbounded")], 'must be a whole number from 1, or "unbounded"');

const timeout = z.pipe(
  z.string().check(z.refine((text) => parseDuration(text) !== null, "must be a duration, such as 90s or 20 min")),
  z.transform((text) => parseDuration(text) ?? FLOW_DEFAULTS.timeout),
);

const agents = z.strictObject({
  planner: agent("Writes TASK.md and PLAN.md."),
  implementer: agent("Does the work of one step."),
  critic: agent("Reviews the plan or one round of a step, and gives the verdict."),
  reporter: agent("Writes REPORT.md."),
});

/** Its output is a whole FlowSettings: a key that is left out gets its default. */
export const flowSchema = z
  .strictObject({
    ...setting("enforce", z.boolean()),
    ...setting("quality-gates", z.array(command)),
    ...setting("agents", agents),
    timeout: z.prefault(timeout, "1 hour").check(z.describe(DESCRIPTIONS.timeout)),
    ...setting("max-plan-refinements", count(0)),
    ...setting("max-rounds", rounds),
    ...setting("max-no-progress", count(1)),
    ...setting("max-restarts", count(0)),
    ...setting("order", z.enum(["sequential", "dependencies"])),
    ...setting("accept-soft-fail", z.boolean()),
    ...setting("stop-on-hard-fail", z.boolean()),
    ...setting("carry-forward", z.boolean()),
    ...setting("restart-from", z.nullable(z.enum(BOUNDARIES))),
    ...setting("restart-on", z.array(z.enum(CAUSES))),
  })
  .check(z.describe("Phase gates: task, plan, implementation and report."));
