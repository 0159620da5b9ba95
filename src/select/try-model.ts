import { describeDuration } from "../base/duration.ts";
import type { Change } from "../change/change.ts";
import type { Cycle } from "../rules/cycles/cycle.ts";
import { UNDECIDED_SELECTED } from "./add-up.ts";
import { describeModel, type Env, hasModel, whyNoModel } from "./model/settings.ts";
import { selectCycles } from "./select-cycles.ts";

const WHEN = "How prices are calculated changes";

const CYCLE: Cycle = {
  id: "prices",
  title: "Prices",
  file: "prices.md",
  text: `# Prices\n\nWhen: ${WHEN}\n`,
  hash: "prices",
  kind: "manual",
  when: WHEN,
  always: false,
  run: [],
  paths: [],
  timeoutMs: 0,
  check: null,
  approvers: [],
  everyMs: null,
  checklist: [],
};

const CHANGE: Change = {
  files: [{ path: "src/price.js", before: { mode: "100644", blob: "1.1" }, after: { mode: "100644", blob: "1.2" } }],
  complete: true,
  readBlobs: async (rates) =>
    new Map(rates.map((rate) => [rate, Buffer.from(`export const priceWithTax = (net) => net * ${rate};\n`)])),
};

/** Asks the configured model about a made-up change, by the path that a real one takes. */
export async function tryModel(env: Env): Promise<{ ok: boolean; message: string }> {
  if (!hasModel(env)) {
    const { message, remedy } = whyNoModel(env);
    return { ok: false, message: `${message} ${remedy}` };
  }
  const { warnings, usage } = await selectCycles({ cycles: [CYCLE], change: CHANGE, send: "diff", env });
  if (warnings.length > 0) return { ok: false, message: warnings.join(" ").replace(` ${UNDECIDED_SELECTED}`, "") };
  return { ok: true, message: `${describeModel(env)} answered in ${describeDuration(usage.ms)}.` };
}
