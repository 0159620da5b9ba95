// Gives each job that can have a cycle, and has none, a file of its own.

import type { Tree } from "../../../change/tree.ts";
import { namesJob } from "../../../rules/ci/job.ts";
import { CYCLE_FOLDERS, type Cycle } from "../../../rules/cycles/cycle.ts";
import { findCycleFiles } from "../../../rules/cycles/find-files.ts";
import { RESERVED_IDS } from "../../../rules/cycles/load-cycles.ts";
import { folderFor } from "../new-cycle.ts";
import { cycleFor, idFor } from "./job-cycle.ts";
import { type Ci, cyclesNaming } from "./read-ci.ts";
import type { Finding } from "./survey.ts";

/** A job has cycles, or a reason. */
export interface Planned {
  finding: Finding;
  cycles: Cycle[];
  isNew?: boolean;
  reason?: string;
}

/** A team's own cycle that names one leg, or only has a schedule, does not speak for the whole job. */
export function isLeftToSelection({ finding: { job, wanted }, cycles }: Planned): boolean {
  const namesAll = ({ checks, jobs }: Cycle) =>
    wanted?.checks.every((check) => checks.includes(check)) ||
    jobs.some((one) => one.id === job.id && checks.some((check) => namesJob(check, one)));
  const decides = (cycle: Cycle) => (cycle.when !== null || cycle.paths.length > 0) && namesAll(cycle);
  return wanted?.paths.length === 0 && cycles.some(decides) && !cycles.some(({ always }) => always);
}

export async function planCycles({ findings, workflows, cycles }: Ci, tree: Tree): Promise<Planned[]> {
  const { files } = await findCycleFiles(tree, CYCLE_FOLDERS);
  const taken = new Set([...RESERVED_IDS, "readme", ...files.map(({ id }) => id.toLowerCase())]);
  const able = findings.filter(({ wanted }) => wanted);
  const planned: Planned[] = [];
  for (const finding of findings) {
    const own = cyclesNaming(finding, cycles);
    if (own.length > 0) planned.push({ finding, cycles: own });
    else if (!finding.wanted) planned.push({ finding, cycles: [], reason: finding.reason });
    else {
      const id = idFor(finding, able, taken);
      taken.add(id);
      const { cycle, reason } = await cycleFor(
        finding,
        finding.wanted,
        `${folderFor(files)}/${id}.md`,
        workflows,
        tree,
      );
      planned.push({ finding, cycles: cycle ? [cycle] : [], isNew: true, reason });
    }
  }
  return planned;
}
