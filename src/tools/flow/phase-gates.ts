import type { Host } from "../../sync/host/host.ts";

/** What the front doors hand to the gate. Most repositories enforce no flow, and so never load its readers. */
export const phaseGates: Host["phaseGates"] = async (tree, paths, rules) =>
  rules.config.flow.enforce ? (await import("./pull-gates.ts")).gatesForRecord(tree, paths, rules) : [];
