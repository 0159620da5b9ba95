import { Counter, collectDefaultMetrics, Gauge, Histogram } from "prom-client";

// Every label's values are words of our own or status codes, so none can name a repository or a person.
const counter = (name: string, labelNames: string[], help: string) =>
  new Counter({ name: `verify_cycles_${name}_total`, help, labelNames });

export const deliveries = counter("deliveries", ["outcome"], "Webhook deliveries, by what became of them");
export const verdicts = counter("verdicts", ["column"], "Reconciled pull requests, by the column they were left in");
export const selections = counter("selections", ["by"], "Cycles decided, by rule; fallback means no model answered");
export const githubRequests = counter(
  "github_requests",
  ["api", "status"],
  "Requests to GitHub, by API and status; 0 is no answer, and 429 any rate limit",
);

export const taskSeconds = new Histogram({
  name: "verify_cycles_task_seconds",
  help: "How long tasks took, by kind and outcome",
  labelNames: ["kind", "outcome"],
  buckets: [0.1, 0.5, 1, 2, 5, 15, 60],
});

/** Adds the metrics that are measured when Prometheus asks. */
export function measure(countTasks: () => Promise<Record<string, number>>): void {
  collectDefaultMetrics();
  async function collect() {
    for (const [state, count] of Object.entries(await countTasks())) tasks.set({ state }, count);
  }
  const help = "Tasks in the queue, by state";
  const tasks: Gauge = new Gauge({ name: "verify_cycles_tasks", help, labelNames: ["state"], collect });
}
