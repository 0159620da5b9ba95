import { UserError } from "../base/problem.ts";
import { selectCycles } from "../select/select-cycles.ts";
import type { SelectionRequest } from "../select/selection.ts";
import { checkedSkip, maySkip, type Skip } from "./agent-skips.ts";
import type { Project } from "./project.ts";
import { type Report, reportCycle } from "./report.ts";

export interface Wanted {
  /** Only these cycles, whatever changed. */
  ids?: string[];
  /** Every cycle, whatever changed. */
  all?: boolean;
  /** What the agent at work holds to be untouched by the change. */
  skip?: Skip[];
  /** Repeat even a pass that could be carried over. */
  afresh?: boolean;
  /** Where the model's settings come from. */
  env?: SelectionRequest["env"];
}

export const isForced = ({ ids = [], all = false }: Wanted): boolean => all || ids.length > 0;

export function selectionRequest(project: Project, wanted: Wanted = {}): SelectionRequest {
  const { ids = [], all = false, skip = [], env = process.env } = wanted;
  const { root, change, config } = project;
  const known = project.cycles.map(({ id }) => id);
  const unknown = [...ids, ...skip.map(({ id }) => id)].find((id) => !known.includes(id));
  if (unknown !== undefined) {
    const remedy = known.length > 0 ? `Choose from: ${known.join(", ")}.` : 'Write one with "verify-cycles new".';
    throw new UserError(`There is no cycle "${unknown}".`, [remedy, ...project.warnings].join("\n"));
  }
  const forced = all ? known : ids;
  const cycles = project.cycles.filter(({ id }) => forced.length === 0 || forced.includes(id));
  return { cycles, change, forced, send: config.model.send, env, keepIn: root };
}

/** The report of `select`: what this change calls for, and why. */
export async function select(project: Project, wanted: Wanted = {}): Promise<Report> {
  const request = selectionRequest(project, wanted);
  const reasons = new Map((wanted.skip ?? []).map(checkedSkip).map(({ id, reason }) => [id, reason]));
  const skipped = request.cycles.filter((cycle) => reasons.has(cycle.id) && maySkip(cycle, request));
  const rest = request.cycles.filter((cycle) => !skipped.includes(cycle));
  const { selections, warnings, usage } = await selectCycles({ ...request, cycles: rest });
  const notNamed = { selected: false, by: "forced", reason: "Other cycles were asked for." } as const;
  const cycles = project.cycles.map((cycle) => {
    const byAgent = { selected: false, by: "agent", reason: reasons.get(cycle.id) ?? "" } as const;
    return reportCycle(cycle, skipped.includes(cycle) ? byAgent : (selections[rest.indexOf(cycle)] ?? notNamed));
  });
  return { verdict: null, cycles, warnings: [...project.warnings, ...warnings], usage };
}
