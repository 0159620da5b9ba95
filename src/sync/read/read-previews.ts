import { sameCheckName } from "../../gate/pull/check-names.ts";
import type { Preview } from "../../gate/record/record.ts";
import { selectedCycles } from "../../gate/state/selections.ts";
import type { State } from "../../gate/state/state.ts";
import { GitHubError } from "../host/errors.ts";
import type { Deployment, Host } from "../host/host.ts";

const MOST_ADDRESS = 1000;

const isAddress = (url: string) => /^https?:\/\/[^\s\p{Cc}]+$/u.test(url) && url.length <= MOST_ADDRESS;

function outcomeOf(found: { state: string; url: string } | undefined): Pick<Preview, "state" | "url"> {
  if (found?.state === "success")
    return isAddress(found.url) ? { state: "ready", url: found.url } : { state: "no-address" };
  // A later commit may have taken an inactive deployment's address.
  return { state: found?.state === "failure" ? "failed" : found?.state === "inactive" ? "gone" : "awaited" };
}

/** The state, with the head's previews on record. They decide nothing, so a read that fails holds nothing up. */
export async function withPreviews(host: Host, state: State): Promise<State> {
  const { pull, head, record } = state;
  let reading: Promise<Deployment[] | null | undefined> | undefined;
  const readDeployments = () =>
    (reading ??= host.readDeployments(pull.head).catch((error: unknown) => {
      if (error instanceof GitHubError) return undefined;
      throw error;
    }));

  async function read(id: string, name: string): Promise<Preview> {
    const about = { id, name, head: pull.head };
    const status = head.checks.find((check) => check.kind === "status" && sameCheckName(check.name, name));
    if (status) return { ...about, ...outcomeOf(status) };
    const deployments = await readDeployments();
    if (deployments)
      return { ...about, ...outcomeOf(deployments.findLast(({ environment }) => sameCheckName(environment, name))) };
    // Another job's token may read them, and the two must not undo each other's work.
    const kept = record.previews?.find((one) => one.name === name && one.head === pull.head);
    return { state: deployments === null ? "unreadable" : "awaited", ...kept, ...about };
  }

  const wanted = selectedCycles(state).flatMap(({ id, preview }) => (preview === null ? [] : [read(id, preview)]));
  return { ...state, record: { ...record, previews: wanted.length > 0 ? await Promise.all(wanted) : undefined } };
}
