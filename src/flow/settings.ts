export interface FlowSettings {
  enforce: boolean;
  "quality-gates": string[];
  agents: { planner?: string; implementer?: string; critic?: string; reporter?: string };
}

export const FLOW_DEFAULTS: FlowSettings = { enforce: false, "quality-gates": [], agents: {} };
