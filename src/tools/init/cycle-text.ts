export interface CycleFields {
  title: string;
  run?: string[];
  check?: string | string[];
  local?: string[];
  retries?: string;
  required?: string;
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
  const { local = [], retries, required } = fields;
  const written = (values: Record<string, string | undefined>) =>
    Object.entries(values).flatMap(([name, value]) => (value === undefined ? [] : `${name}: ${oneLine(value)}`));
  const labels = [
    ...run.map((command) => commandLabel("Run", command)),
    ...[check].flat().flatMap((name) => written({ Check: name })),
    ...local.map((command) => commandLabel("Local", command)),
    ...written({ When: when, Paths: paths, Timeout: timeout, Retries: retries, Required: required }),
    ...written({ Approvers: approvers, Every: every }),
  ];
  const boxes = checklist.map((item) => `- [ ] ${oneLine(item)}`);
  return `${[`# ${oneLine(title)}`, labels.join("\n"), context, boxes.join("\n")].filter(Boolean).join("\n\n")}\n`;
}

/** A command that would not be read back from one line goes in a fence. */
function commandLabel(name: string, command: string): string {
  return /\n|<!--|^`|[:\\|]$/.test(command) ? `${name}:\n${fenced(command)}` : `${name}: ${command}`;
}

export function fenced(script: string): string {
  const longest = Math.max(2, ...(script.match(/`+/g) ?? []).map((ticks) => ticks.length));
  const fence = "`".repeat(longest + 1);
  return `${fence}sh\n${script}\n${fence}`;
}
