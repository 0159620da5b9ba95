import * as z from "zod/mini";
import { parseDuration } from "../../base/duration.ts";
import { APPROVER } from "../cycles/values.ts";
import { DEFAULTS } from "./config.ts";
import { flowSchema } from "./flow-schema.ts";

/** The description is what an editor shows beside the key. */
const about = <T extends z.ZodMiniType>(description: string, schema: T): T => schema.check(z.describe(description));

const choice = <const T extends string>(choices: T[], fallback: T) => z._default(z.enum(choices), fallback);

const flag = z._default(z.boolean(), false);

const count = (fallback: number) => z._default(z.int().check(z.minimum(1)), fallback);

const text = z.string().check(z.minLength(1));
const list = <T extends z.ZodMiniType<string>>(item: T, fallback: z.output<T>[] = []) =>
  z._default(z.array(item), fallback);

const DURATION = "must be a duration with its unit, such as 90s, 30 min or 2 days";
const duration = z.pipe(
  z.string({ error: DURATION }).check(z.refine((value) => parseDuration(value) !== null, { error: DURATION })),
  z.transform((value) => parseDuration(value) ?? 0),
);

const approver = z.pipe(
  text.check(z.regex(APPROVER, { error: "must be a GitHub login, or a team as org/team" })),
  z.transform((name) => name.replace(/^@/, "")),
);

function isPattern(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}
const pattern = text.check(z.refine(isPattern, { error: "must be a regular expression. Write \\( for a plain (" }));

const section = <T extends z.core.$ZodLooseShape>(shape: T) => {
  const keys = z.strictObject(shape);
  return z.prefault(keys, {} as z.input<typeof keys>);
};

export const configSchema = section({
  check: about(
    "optional: a person signs the manual cycles. required: every pull request needs a person. disabled: manual cycles are notes only.",
    choice(["optional", "required", "disabled"], DEFAULTS.check),
  ),
  branches: about("The branches whose check is named verify-cycles. Default: the default branch.", list(text)),
  base: about(
    "The branch that local commands compare with. Default: origin/HEAD, else main or master.",
    z._default(z.nullable(text), null),
  ),
  forks: about(
    "hold: an outsider's fork waits for /verify allow. run: it does not. never: no fork's code runs.",
    choice(["hold", "run", "never"], "hold"),
  ),
  protect: about("More paths whose change needs a person, written as in Paths:.", list(text)),
  "carry-over": about("A push keeps the passes and signatures on which it has no bearing.", flag),
  approval: section({
    reviewers: about("How many people must sign each checklist.", count(DEFAULTS.approval.reviewers)),
    approvers: about("The users or teams who may sign. Empty means anyone with write permission.", list(approver)),
    "allow-author": about("Lets the author approve, for a solo developer.", flag),
    "require-sha": about("An approval must name the commit that it is for.", flag),
    "require-ticks": about("Every box of a checklist must be ticked before it is signed.", flag),
    reviews: about("An approving GitHub review counts as /approve.", flag),
    "auto-approve-after": about(
      "Signs manual cycles that have waited this long, such as 2 days. Never after a rejection.",
      z._default(z.nullable(duration), null),
    ),
  }),
  model: section({
    send: about(
      "diff: the model sees the change. paths: no file contents leave. nothing: no model, Paths: decides.",
      choice(["diff", "paths", "nothing"], DEFAULTS.model.send),
    ),
  }),
  limits: section({
    iterations: about("Says BLOCKED and calls a person after this many iterations.", count(DEFAULTS.limits.iterations)),
    "no-progress": about("The same, for iterations without progress.", count(DEFAULTS.limits["no-progress"])),
  }),
  agents: section({
    "receipt-ttl": about("How long a local pass holds.", z._default(duration, DEFAULTS.agents["receipt-ttl"])),
    "done-commands": about(
      "Regular expressions for the commands with which an agent says that it is done.",
      list(pattern, DEFAULTS.agents["done-commands"]),
    ),
    "max-blocks": about("How often an agent is kept from stopping.", count(DEFAULTS.agents["max-blocks"])),
    "leave-to-ci": about("Ids of cycles too slow, or too privileged, to hold an agent locally.", list(text)),
  }),
  flow: z.prefault(flowSchema, {}),
});

export const jsonSchema = () => z.toJSONSchema(configSchema, { io: "input", target: "draft-7" });
