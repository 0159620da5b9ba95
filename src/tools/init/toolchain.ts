/** The files at the repository's root. */
export interface RootFiles {
  has(name: string): boolean;
  /** Empty if the file is missing. */
  text(name: string): string;
}

export type Purpose = "tests" | "lint" | "types";

export interface Toolchain {
  /** As people write it, such as "Python". */
  name: string;
  /** Workflow steps, as YAML without indent. */
  setup: string[];
  commands: Partial<Record<Purpose, string>>;
  /** The files that can change what those commands say. */
  paths: string[];
  /** Why a command of the team's is in no starter. */
  warnings?: string[];
}

export type Detector = (files: RootFiles) => Toolchain | null;

/** What follows `uses:`. We cannot know the commit behind a tag, so the line says that it is not pinned. */
export const reference = (action: string): string =>
  /@[\da-f]{40}$/.test(action)
    ? action
    : `${action} # zizmor: ignore[unpinned-uses] a tag gets fixes; pin it if you prefer`;

export function uses(action: string, inputs: Record<string, string> = {}): string {
  const lines = Object.entries(inputs).map(([name, value]) => `\n    ${name}: ${value}`);
  return `- uses: ${reference(action)}${lines.length > 0 ? `\n  with:${lines.join("")}` : ""}`;
}

export const run = (command: string): string => `- run: ${command}`;
