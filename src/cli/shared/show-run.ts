import type { Project } from "../../local/project.ts";
import type { Report } from "../../local/report.ts";
import { closingLines, endLine, selectionLines, startLines } from "../../local/report-lines.ts";
import type { Wanted } from "../../local/select.ts";
import { verify } from "../../local/verify.ts";
import { openTerminal } from "./terminal.ts";

/** Verifies, and shows that on `stream` as it happens. The last line is the verdict. */
export async function showRun(project: Project, stream: NodeJS.WriteStream, wanted: Wanted = {}): Promise<Report> {
  const terminal = openTerminal(stream);
  const endProgress = terminal.progress("Selecting cycles");
  const report = await verify(project, {
    ...wanted,
    onSelected(selection) {
      endProgress();
      terminal.print(selectionLines(project, selection));
    },
    onStart: (cycle) => terminal.print(startLines(cycle)),
    onOutput: (text) => terminal.pass(text),
    onEnd: (cycle, outcome) => terminal.print([endLine(cycle, outcome)]),
  }).finally(endProgress);
  terminal.print(closingLines(report, project.config.check));
  return report;
}
