import { posix } from "node:path";
import type { Pull } from "../../src/gate/pull/pull.ts";
import { checksOn } from "../../src/sync/host/check.ts";
import { Impossible, unless } from "../../src/sync/host/errors.ts";
import { readCheckName } from "../../src/sync/read/assess.ts";
import { GATE_WORKFLOW } from "../../src/tools/init/workflows.ts";
import type { InRepository } from "./context.ts";

const FILE = posix.basename(GATE_WORKFLOW);

const TITLE = `This repository has both the App and the Action's gate. Disable ${FILE}, or uninstall the App.`;

// Disabling needs no pull request, which this very check would block.
const SUMMARY = `Two gates would each write a summary and move the labels, so the App does nothing here but say so.

- **To keep the App:** run \`gh workflow disable ${FILE}\` and comment \`/verify\`. Then delete \`${GATE_WORKFLOW}\`, and run \`verify-cycles init --app\`.
- **To keep the Action:** take this repository out of the App's installation, then push again.`;

/** `tip` is the default branch's. */
async function hasRival(tip: string, { github, hasActionGate }: InRepository): Promise<boolean> {
  if (!(await hasActionGate(tip))) return false;
  const workflow = await unless([404], github.api.rest.actions.getWorkflow({ ...github.repo, workflow_id: FILE }));
  return workflow?.data.state === "active";
}

/** The Action's gate also runs the loop cycles, and each would get two issues. */
export async function refuseBesideRival(tip: string, here: InRepository): Promise<void> {
  if (await hasRival(tip, here)) throw new Impossible(TITLE, "Until then its loop cycles are left to the Action.");
}

/** Where the Action's own gate is at work, says so on the check and returns true. */
export async function standDown(pull: Pull, here: InRepository): Promise<boolean> {
  const { host } = here;
  if (!(await host.withReserve(() => hasRival(pull.defaultBranch.commit, here)))) return false;
  if (!pull.open) return true;
  const [name, { checks }] = await Promise.all([readCheckName(host, pull), host.readHead(pull.head)]);
  // It is no pull request's verdict, so it gets no buttons.
  const check = { name, commit: pull.head, state: "failure", title: TITLE, summary: SUMMARY, url: pull.url } as const;
  await checksOn(host, checks, pull.identity).publish({ ...check, pull: 0 });
  return true;
}
