import * as q from "../../../generated/queries.ts";
import { UserError } from "../../base/problem.ts";
import { git } from "../../change/git.ts";
import { shortSha } from "../../gate/pull/pull.ts";
import type { Host } from "../../sync/host/host.ts";
import { graphql } from "../api/graphql.ts";
import { inspectPull } from "./inspect.ts";

/** Hands finished work to the gate, which moves it to Check once its commands pass. Nothing here can approve. */
export async function handIn(cwd: string, number: number | undefined, phaseGates: Host["phaseGates"]): Promise<string> {
  const { github, host, assessment } = await inspectPull(cwd, number, phaseGates);
  const { verdict } = assessment;
  const { pull } = assessment.state;
  const name = `Pull request #${pull.number}`;
  if (!pull.open) throw new UserError(`${name} is closed.`, "Reopen it, or open another.");
  if ((await git(cwd, ["rev-parse", "HEAD"])) !== pull.head || (await git(cwd, ["status", "--porcelain"])) !== "") {
    const cause = `${name} is at ${shortSha(pull.head)}, which is not what you have here.`;
    throw new UserError(cause, "Commit and push first.");
  }
  if (verdict.reason.kind === "rejected")
    throw new UserError(`${name} was rejected as it is.`, 'Act on "verify-cycles feedback", and push.');

  const failed = verdict.state === "failure";
  if (pull.draft) await graphql(github, `mutation { ${q.markReady({ id: pull.nodeId })} }`);
  if (failed) await host.apply(pull.number, { kind: "post", body: "/verify" });
  if (failed) return `${name} ${pull.draft ? "is marked ready. It " : ""}had failed, so a rerun is asked for.`;
  if (!pull.draft) return `${name} is already handed in, and is in ${verdict.column}.`;
  return `${name} is marked ready. Once its commands pass it goes to Check, if a person is needed.`;
}
