import { rateLimited } from "./faults.ts";

const HOUR = 3_600_000;
const budgets = new WeakMap();

/** What is left of a caller's hour, by the stand-in's clock. `resource` is "core" or "graphql". */
export function budgetOf(github, caller, resource) {
  if (!budgets.has(github)) budgets.set(github, new Map());
  const [hours, key, now] = [budgets.get(github), `${caller.budget} ${resource}`, Date.parse(github.now)];
  if (!(hours.get(key)?.ends > now)) hours.set(key, { used: 0, ends: now + HOUR });
  const hour = hours.get(key);
  const limit = github.limits.hourly ?? 5000;
  const used = github.limits.hourly === undefined ? 0 : hour.used;
  return { hour, rate: { limit, used, remaining: Math.max(0, limit - used), reset: hour.ends / 1000 } };
}

/** Counts one request, and returns the headers that report it. */
export function spend(github, caller, resource) {
  const { hour, rate } = budgetOf(github, caller, resource);
  if (rate.remaining === 0) throw rateLimited(hour.ends);
  if (github.limits.hourly !== undefined) hour.used += 1;
  const report = Object.entries({ ...budgetOf(github, caller, resource).rate, resource });
  return Object.fromEntries(report.map(([name, value]) => [`x-ratelimit-${name}`, String(value)]));
}
