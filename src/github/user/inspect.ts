import { unless } from "../../sync/host/errors.ts";
import type { Host } from "../../sync/host/host.ts";
import { assess } from "../../sync/read/assess.ts";
import type { GitHub } from "../api/client.ts";
import { batched } from "../api/graphql.ts";
import { guessIdentity } from "../api/nodes.ts";
import { githubHost } from "../github-host.ts";
import { readHead, readPartialHead } from "../read/read-head.ts";
import { currentPull, localGitHub } from "./local-github.ts";

/** A person's token may be refused checks and jobs. What it can read is still worth showing. */
function lenient(strict: Host, github: GitHub) {
  const host = {
    ...strict,
    hidesJobs: false,
    readHead: async (commit: string, fork?: boolean) =>
      (await unless([403], readHead(github, batched(github), commit, fork))) ?? readPartialHead(github, commit, fork),
    async readJobs(run: number) {
      const jobs = await unless([403], strict.readJobs(run));
      host.hidesJobs ||= !jobs;
      return jobs ?? [];
    },
    hasEnded: async (run: number, attempt: number): Promise<boolean> =>
      !host.hidesJobs && strict.hasEnded(run, attempt),
  };
  return host;
}

/** Judges a pull request as the gate would, with the user's own token. It writes nothing and asks no model. */
export async function inspectPull(cwd: string, number: number | undefined, phaseGates: Host["phaseGates"]) {
  const github = await localGitHub(cwd);
  const host = lenient(githubHost(github, { publishes: "status", phaseGates }), github);
  const pull = await host.readPull(number ?? (await currentPull(github, cwd)));
  const assessment = await assess(host, { ...pull, identity: guessIdentity(pull.comments, pull.labelEvents) });
  assessment.state.head.partial ||= host.hidesJobs;
  return { github, host, assessment };
}
