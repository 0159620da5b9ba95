import { UserError } from "../base/problem.ts";
import { selectCycles } from "../select/select-cycles.ts";
import type { SelectionRequest } from "../select/selection.ts";
import type { Project } from "./project.ts";
import { type Report, reportCycle } from "./report.ts";

export interface Wanted {
  /** Only these cycles, whatever changed. */
  ids?: string[];
  /** Every cycle, whatever changed. */
  all?: boolean;
}

export const isForced = ({ ids = [], all = false }: Wanted): boolean => all || ids.length > 0;

export function selectionRequest(project: Project, { ids = [], all = false }: Wanted = {}): SelectionRequest {
  const { root, change, config } = project;
  const known = project.cycles.map(({ id }) => id);
  const unknown = ids.find((id) => !known.includes(id));
  if (unknown !== undefined) {
    const remedy = known.length > 0 ? `Choose from: ${known.join(", ")}.` : 'Write one with "verify-cycles new".';
    throw new UserError(`There is no cycle "${unknown}".`, [remedy, ...project.warnings].join("\n"));
  }
  const forced = all ? known : ids;
  const cycles = project.cycles.filter(({ id }) => forced.length === 0 || forced.includes(id));
  return { cycles, change, forced, send: config.model.send, env: process.env, keepIn: root };
}

/** The report of `select`: what this change calls for, and why. */
export async function select(project: Project, wanted?: Wanted): Promise<Report> {
  const request = selectionRequest(project, wanted);
  const { selections, warnings, usage } = await selectCycles(request);
  const notNamed = { selected: false, by: "forced", reason: "Other cycles were asked for." } as const;
  const cycles = project.cycles.map((cycle) =>
    reportCycle(cycle, selections[request.cycles.indexOf(cycle)] ?? notNamed),
  );
  return { verdict: null, cycles, warnings: [...project.warnings, ...warnings], usage };
}
