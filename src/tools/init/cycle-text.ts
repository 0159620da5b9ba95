export interface CycleFields {
  title: string;
  run?: string[];
  check?: string;
  when?: string;
  paths?: string;
  timeout?: string;
  approvers?: string;
  every?: string;
  context?: string;
  checklist?: string[];
}

const oneLine = (text: string) => text.replace(/\s*[\r\n]\s*/g, " ").trim();

export function cycleText(fields: CycleFields): string {
  const { title, run = [], check, when, paths, timeout, approvers, every, context, checklist = [] } = fields;
  const others = { Check: check, When: when, Paths: paths, Timeout: timeout, Approvers: approvers, Every: every };
  const labels = [
    ...run.map(runLabel),
    ...Object.entries(others).flatMap(([name, value]) => (value === undefined ? [] : `${name}: ${oneLine(value)}`)),
  ];
  const boxes = checklist.map((item) => `- [ ] ${oneLine(item)}`);
  return `${[`# ${oneLine(title)}`, labels.join("\n"), context, boxes.join("\n")].filter(Boolean).join("\n\n")}\n`;
}

/** A command that would not be read back from one line goes in a fence. */
function runLabel(command: string): string {
  if (!/\n|<!--|^`|[:\\|]$/.test(command)) return `Run: ${command}`;
  const longest = Math.max(2, ...(command.match(/`+/g) ?? []).map((ticks) => ticks.length));
  const fence = "`".repeat(longest + 1);
  return `Run:\n${fence}sh\n${command}\n${fence}`;
}
