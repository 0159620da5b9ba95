import { describeDuration } from "../base/duration.ts";
import type { Change } from "../change/change.ts";
import { parseCycle } from "../rules/cycles/parse-cycle.ts";
import { UNDECIDED_SELECTED } from "./add-up.ts";
import { type Env, hasModel, readModel, whyNoModel } from "./model/settings.ts";
import { selectCycles } from "./select-cycles.ts";

const CYCLE = "# Prices\n\nWhen: How prices are calculated changes\n";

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
  const { cycle } = await parseCycle("prices", "prices.md", CYCLE);
  const { warnings, usage } = await selectCycles({ cycles: cycle ? [cycle] : [], change: CHANGE, send: "diff", env });
  if (warnings.length > 0) return { ok: false, message: warnings.join(" ").replace(` ${UNDECIDED_SELECTED}`, "") };
  // A command line or an address can hold a credential, so neither is quoted.
  const { command, name } = readModel(env);
  return { ok: true, message: `The model ${command ? "command" : name} answered in ${describeDuration(usage.ms)}.` };
}
