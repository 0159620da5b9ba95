import * as z from "zod/mini";
import { parseDuration } from "../../base/duration.ts";
import { BOUNDARIES, CAUSES, FLOW_DEFAULTS as defaults } from "./flow-settings.ts";

function setting<Schema extends z.ZodMiniType>(
  schema: Schema,
  fallback: z.core.util.NoUndefined<z.output<Schema>>,
  description: string,
) {
  return z._default(schema, fallback).check(z.describe(description));
}

const command = z.string().check(z.trim(), z.minLength(1, "must be a command"));
const agent = (description: string) => z.optional(command).check(z.describe(description));
const count = (least: number) => z.int().check(z.minimum(least));

const timeout = z.pipe(
  z.string().check(z.refine((text) => parseDuration(text) !== null, "must be a duration, such as 90s or 20 min")),
  z.transform((text) => parseDuration(text) ?? defaults.timeout),
);

/** Its output is a whole FlowSettings: a key that is left out gets its default. */
export const flowSchema = z
  .strictObject({
    enforce: setting(z.boolean(), defaults.enforce, "Make the phase gates rows of the required check."),
    "quality-gates": setting(
      z.array(command),
      defaults["quality-gates"],
      "Commands that flow run runs after every round, and that REPORT.md must account for.",
    ),
    agents: setting(
      z.strictObject({
        planner: agent("Writes TASK.md and PLAN.md."),
        implementer: agent("Does the work of one step."),
        critic: agent("Reviews one round of a step, and gives the verdict."),
        reporter: agent("Writes REPORT.md."),
      }),
      defaults.agents,
      "The commands that flow run drives. Each gets its prompt on standard input.",
    ),
    timeout: z.prefault(timeout, "1 hour").check(z.describe("How long one agent command or quality gate may take.")),
    "max-plan-refinements": setting(
      count(0),
      defaults["max-plan-refinements"],
      "How often a plan, or any other malformed artifact, is handed back to its writer.",
    ),
    "max-rounds": setting(
      z.union([count(1), z.literal("unbounded")], 'must be a whole number from 1, or "unbounded"'),
      defaults["max-rounds"],
      "Rounds of implementer, checks and critic for one step. unbounded goes on while there is progress.",
    ),
    "max-no-progress": setting(
      count(1),
      defaults["max-no-progress"],
      "Rounds in a row without fewer failing checks or blockers, before the plan must be made again.",
    ),
    "max-restarts": setting(count(0), defaults["max-restarts"], "How often flow run may restart by itself."),
    order: setting(
      z.enum(["sequential", "dependencies"]),
      defaults.order,
      "Take steps as they are written, or by their Depends on.",
    ),
    "accept-soft-fail": setting(
      z.boolean(),
      defaults["accept-soft-fail"],
      "Accept a step on SOFT_FAIL when its checks pass.",
    ),
    "stop-on-hard-fail": setting(
      z.boolean(),
      defaults["stop-on-hard-fail"],
      "Stop at a HARD_FAIL. When false, the step goes round again.",
    ),
    "carry-forward": setting(
      z.boolean(),
      defaults["carry-forward"],
      "Hand the last round's findings to the next implementer and critic.",
    ),
    "restart-from": setting(
      z.nullable(z.enum(BOUNDARIES)),
      defaults["restart-from"],
      "Restart from this phase, whatever the cause. By default the cause decides.",
    ),
    "restart-on": setting(
      z.array(z.enum(CAUSES)),
      defaults["restart-on"],
      "Causes on which flow run restarts by itself, where it would end with RESTART_REQUIRED.",
    ),
  })
  .check(z.describe("Phase gates: task, plan, implementation and report."));
