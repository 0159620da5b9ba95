// What the gate asks of its own workflows.

import { posix } from "node:path";
import { info, warning } from "@actions/core";
import { CHECK_NAME } from "../src/gate/pull/check-names.ts";
import type { GitHub } from "../src/github/api/client.ts";
import { unless } from "../src/sync/host/errors.ts";
import type { Host } from "../src/sync/host/host.ts";
import { type Pace, SWEEP_WORKFLOWS } from "../src/tools/init/workflows.ts";
import { thisRun } from "./context.ts";

/** `gate` is the path of the gate's workflow. */
export function workflowsOf({ api, repo }: GitHub, host: Host, gate: string) {
  const { actions } = api.rest;
  const named = (path: string) => ({ ...repo, workflow_id: posix.basename(path) });
  let ref: string | undefined;
  let held: { head_sha: string }[] | undefined;

  return {
    /** Starts the gate for one subject, in that subject's own concurrency group. */
    async dispatch(subject: number | string): Promise<unknown> {
      ref ??= (await api.rest.repos.get(repo)).data.default_branch;
      return actions.createWorkflowDispatch({ ...named(gate), ref, inputs: { pr: String(subject) } });
    },

    /** The dispatched runs that have not had their turn yet. One from before `since` may stay queued for ever. */
    async countWaiting(since: number): Promise<number> {
      const { data } = await actions.listWorkflowRuns({ ...named(gate), event: "workflow_dispatch", per_page: 100 });
      const recent = data.workflow_runs.filter(({ created_at }) => Date.parse(created_at) > since);
      return recent.filter(({ id, status }) => status !== "completed" && id !== thisRun().run).length;
    },

    /**
     * GitHub may hold a run until a person approves it, as it does Copilot's. Another run would start that code all the
     * same. Once the head has our status, a person has let a run through.
     */
    async isHeld(number: number, head: string): Promise<boolean> {
      const asked = { ...named(gate), status: "action_required", per_page: 100 } as const;
      held ??= (await unless([404], api.paginate(actions.listWorkflowRuns, asked))) ?? [];
      if (!held.some(({ head_sha }) => head_sha === head)) return false;
      const { checks } = await host.readHead(head);
      if (checks.some(({ kind, name }) => kind === "status" && name.startsWith(CHECK_NAME))) return false;
      warning(`GitHub holds the run of #${number}. Someone with write permission can approve it, or comment /verify.`);
      return true;
    },

    /** A repository without these workflows has an older gate, with a schedule of its own. */
    async switchOn(paces: Iterable<Pace>): Promise<void> {
      const wanted = new Set(paces);
      for (const pace of wanted) {
        const found = await unless([404], actions.getWorkflow(named(SWEEP_WORKFLOWS[pace])));
        if (!found || found.data.state === "deleted") wanted.add("hourly");
        else if (found.data.state !== "active") {
          await actions.enableWorkflow(named(SWEEP_WORKFLOWS[pace]));
          info(`Switched ${SWEEP_WORKFLOWS[pace]} on, to look again.`);
        }
      }
    },

    /** GitHub starts a new workflow switched on. `before` is where the push that may have brought them began. */
    async switchOffNew(before: string): Promise<void> {
      for (const pace of ["hourly", "follow-up"] as const) {
        const isNew = /^0+$/.test(before) || !(await host.tree(before).read(SWEEP_WORKFLOWS[pace]));
        if (isNew) await unless([403, 404], actions.disableWorkflow(named(SWEEP_WORKFLOWS[pace])));
      }
    },

    switchOff: (pace: Pace) => actions.disableWorkflow(named(SWEEP_WORKFLOWS[pace])),
  };
}
