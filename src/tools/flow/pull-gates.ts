import type { Tree } from "../../change/tree.ts";
import type { PhaseGate } from "../../gate/record/record.ts";
import { few } from "../../gate/state/facts.ts";
import type { FlowSettings } from "../../rules/config/flow-settings.ts";
import type { Rules } from "../../rules/load-rules.ts";
import { isArtifact } from "./artifacts/layout.ts";
import { commandKey } from "./artifacts/values.ts";
import { checkFlow } from "./gates/check-flow.ts";
import { FLOW_PHASES, noLaterThan } from "./gates/outcome.ts";

const MAX_PROBLEMS = 20;

/** The tree without what it inherits from the base. It remembers the artifacts that it hid. */
function changedOnly(tree: Tree, changed: string[], inherited: Set<string>): Tree {
  const visible = new Set([""]);
  for (const path of changed) {
    for (let end = path.length; end > 0; end = path.lastIndexOf("/", end - 1)) visible.add(path.slice(0, end));
  }
  return {
    async list(folder) {
      const entries = visible.has(folder) ? await tree.list(folder) : [];
      return entries.filter(({ name }) => {
        const path = folder === "" ? name : `${folder}/${name}`;
        if (!visible.has(path) && isArtifact(path)) inherited.add(path);
        return visible.has(path);
      });
    },
    read: (path) => tree.read(path),
  };
}

/** The four gates for a pull request's head. Its artifacts are data: nothing that they name is run. */
export async function pullGates(tree: Tree, changed: string[], settings: FlowSettings) {
  const inherited = new Set<string>();
  const own = changedOnly(tree, changed, inherited);
  const { report, phase, failure, claims } = await checkFlow(own, { settings, changed });
  const message = "This is unchanged from the base branch, so it does not count. Write it for this change.";
  const problems = report.problems
    .slice(0, MAX_PROBLEMS)
    .map((problem) => (inherited.has(problem.file) ? { ...problem, message } : problem));
  const failedAt = failure ? FLOW_PHASES.indexOf(phase) : FLOW_PHASES.length;
  return FLOW_PHASES.map((name, index) => {
    const gate = { phase: name, restartFrom: null, problems: [], claims: name === "verification" ? claims : [] };
    if (index !== failedAt) return { ...gate, state: index < failedAt ? "passed" : "not-reached" } as const;
    const restartFrom = report.restartFrom ?? noLaterThan("implementation", name);
    return { ...gate, state: "failed", restartFrom, problems } as const;
  });
}

/** As the gate keeps them: a few problems in words, and only the claims that a cycle could disprove. */
export async function gatesForRecord(tree: Tree, changed: string[], { config, cycles }: Rules): Promise<PhaseGate[]> {
  const commands = [...new Set(cycles.flatMap(({ run }) => run))];
  return (await pullGates(tree, changed, config.flow)).map((gate) => ({
    ...gate,
    problems: few([...gate.problems]),
    claims: commands.filter((command) => gate.claims.includes(commandKey(command))),
  }));
}
