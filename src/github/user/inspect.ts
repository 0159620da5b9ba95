import type { Host } from "../../sync/host/host.ts";
import { type Assessment, assess } from "../../sync/read/assess.ts";
import type { GitHub } from "../api/client.ts";
import { guessIdentity } from "../api/nodes.ts";
import { githubHost } from "../github-host.ts";
import { currentPull, localGitHub } from "./local-github.ts";

/** Judges a pull request as the gate would, with the user's own token. It writes nothing and asks no model. */
export async function inspectPull(
  cwd: string,
  number: number | undefined,
  phaseGates: Host["phaseGates"],
): Promise<{ github: GitHub; host: Host; assessment: Assessment }> {
  const github = await localGitHub(cwd);
  const host = githubHost(github, { publishes: "status", phaseGates });
  const pull = await host.readPull(number ?? (await currentPull(github, cwd)));
  const identity = guessIdentity(pull.comments, pull.labelEvents);
  return { github, host, assessment: await assess(host, { ...pull, identity }) };
}
