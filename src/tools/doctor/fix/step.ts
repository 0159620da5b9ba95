import { shellWord } from "../../../base/shell/shell-word.ts";
import type { GitHub } from "../../../github/api/client.ts";
import type { Rules } from "../../../rules/load-rules.ts";
import type { Setup } from "../checks/workflow.ts";

/** The repository as its default branch has it, since that is what GitHub runs. */
export interface Place {
  github: GitHub;
  main: string;
  needsPolicy: boolean;
  setup: Setup;
  rules: Rules;
}

/** What is left to do. Without `take`, only a person can do it. */
export interface Step {
  text: string;
  /** Does the same, pasted into a shell. */
  command?: string;
  take?: () => Promise<unknown>;
}

/** `gh` would otherwise ask github.com. */
function hostOf({ api }: GitHub): string | null {
  const host = new URL(api.request.endpoint.DEFAULTS.baseUrl).host.replace(/^api\./, "");
  return host === "github.com" ? null : host;
}

/** Every step creates something. None edits or deletes, so no rule that is there can get weaker. */
export function posting(github: GitHub, path: string, body: object) {
  const address = `repos/${github.repo.owner}/${github.repo.repo}/${path}`;
  const host = hostOf(github);
  return {
    command: `printf %s ${shellWord(JSON.stringify(body))} | gh api ${host ? `--hostname ${host} ` : ""}-X POST ${shellWord(address)} --input -`,
    take: () => github.api.request({ method: "POST", url: `/${address}`, data: body }),
  };
}
