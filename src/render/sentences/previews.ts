import { code } from "../../base/text.ts";
import type { Preview, PullRecord } from "../../gate/record/record.ts";

const STATES: Record<Exclude<Preview["state"], "ready">, string> = {
  awaited: "has not come for this commit yet.",
  failed: "failed for this commit.",
  gone: "is no longer active for this commit.",
  "no-address": "came without an http(s) address.",
  unreadable:
    "has not come as a status, and the gate may not read deployments. Give it `deployments: read`: run `verify-cycles init --update`, or change the App's permissions.",
};

/** Of a cycle on this very commit. With a `url`, the text is that of a link. */
export function describePreview(id: string, head: string, { previews }: PullRecord) {
  const preview = previews?.find((one) => one.id === id && one.head === head);
  if (!preview) return undefined;
  const { name, state, url } = preview;
  const text =
    state === "ready" ? `Open the preview of ${head.slice(0, 7)}` : `The preview ${code(name)} ${STATES[state]}`;
  return { text, url };
}
