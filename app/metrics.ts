import { Counter, collectDefaultMetrics, Gauge, Histogram, register } from "prom-client";
import type { Queue } from "./queue/queue.ts";

// Every label's values are words of our own or status codes, so none can name a repository or a person.

export const deliveries = new Counter({
  name: "verify_cycles_deliveries_total",
  help: "Webhook deliveries, by what became of them",
  labelNames: ["outcome"],
});

export const taskSeconds = new Histogram({
  name: "verify_cycles_task_seconds",
  help: "How long tasks took, by kind and outcome",
  labelNames: ["kind", "outcome"],
  buckets: [0.1, 0.5, 1, 2, 5, 15, 60],
});

export const githubRequests = new Counter({
  name: "verify_cycles_github_requests_total",
  help: "Requests to GitHub, by API and status; 0 is no answer, and 429 any rate limit",
  labelNames: ["api", "status"],
});

export const verdicts = new Counter({
  name: "verify_cycles_verdicts_total",
  help: "Reconciled pull requests, by the column that they were left in",
  labelNames: ["column"],
});

export const selections = new Counter({
  name: "verify_cycles_selections_total",
  help: "Cycles decided, by rule; fallback means that the model gave no answer",
  labelNames: ["by"],
});

/** Returns a function that gives the page for Prometheus. */
export function exposeMetrics(queue: Queue): () => Promise<{ type: string; text: string }> {
  collectDefaultMetrics();
  const tasks = new Gauge({ name: "verify_cycles_tasks", help: "Tasks in the queue, by state", labelNames: ["state"] });
  return async () => {
    for (const [state, count] of Object.entries(await queue.count())) tasks.set({ state }, count);
    return { type: register.contentType, text: await register.metrics() };
  };
}
