// What `init` says about the repository's CI.

import { listed } from "../../../base/text.ts";
import type { FromCi } from "./from-ci.ts";

export function describeFromCi(workflows: FromCi["workflows"]): string[] {
  if (workflows.length === 0) return ["Found no job that runs on pull requests.", ""];
  return workflows.flatMap(({ file, jobs, mayLeaveOut, notes, byHand }) => {
    const width = Math.max(...jobs.map(({ job }) => job.length));
    const lines = [
      ...jobs.map(
        ({ job, cycles, reason }) =>
          `${job.padEnd(width)}  ${reason ? `no cycle. ${reason}` : `cycle ${cycles.join(", ")}`}`,
      ),
      ...(mayLeaveOut.length > 0 ? [`Selection can now leave out ${listed(mayLeaveOut, "and", 9)}.`] : []),
      ...notes,
      ...(byHand ? ['To wire it by hand, add the first job under "jobs:", and give the others these lines:'] : []),
      ...(byHand ?? []).map((line) => `  ${line}`),
    ];
    return [file, ...lines.map((line) => `  ${line}`), ""];
  });
}

export function describeUncovered(jobs: { file: string; job: string }[]): string[] {
  if (jobs.length === 0) return [];
  const idsIn = (file: string) => jobs.filter((one) => one.file === file).map(({ job }) => job);
  return [
    "",
    "Your CI also checks these on pull requests, and no cycle covers them:",
    ...[...new Set(jobs.map(({ file }) => file))].map((file) => `  ${file}: ${idsIn(file).join(", ")}`),
    'To write a cycle for each, run "verify-cycles init --from-ci".',
  ];
}
