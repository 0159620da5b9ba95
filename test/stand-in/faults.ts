import { Refusal } from "./refusal.ts";

const HICCUP = "Something went wrong while executing your query. Please include `0:1` when reporting this issue.";

/** Trouble that a test arranges for requests still to come. */
export class Faults {
  #faults = new Set();

  /**
   * - `on`: "write", an operation id such as "issues/create-comment" or "graphql", a pattern for "METHOD /path", or a
   *   function of the request. By default, any request.
   * - `nth`, `times`: strike from the nth matching request, that many times.
   * - `answer`: a status, "rate-limit", "secondary-rate-limit", "hang-up", or GraphQL's "hiccup" or "empty".
   * - `after`: the request takes effect, and only its answer is lost.
   * - `meanwhile`: in place of an answer, something that happens just before the request is served (or just after).
   */
  add({ on = () => true, nth = 1, times = 1, answer = 500, after = false, meanwhile } = {}) {
    const fault = { on, nth, times, answer, after, meanwhile, seen: 0, struck: [] };
    this.#faults.add(fault);
    return Object.assign(fault, { clear: () => this.#faults.delete(fault) });
  }

  clear() {
    this.#faults.clear();
  }

  async around(request, nowMs, serve) {
    const due = [...this.#faults].filter((fault) => isDue(fault, request));
    for (const fault of due) if (!fault.after) await strike(fault, request, nowMs);
    const reply = await serve();
    for (const fault of due) if (fault.after) await strike(fault, request, nowMs);
    return reply;
  }
}

export class HangUp extends Error {}

function isDue(fault, request) {
  if (!matches(fault.on, request)) return false;
  fault.seen += 1;
  return fault.seen >= fault.nth && fault.seen < fault.nth + fault.times;
}

function matches(on, request) {
  if (typeof on === "function") return on(request);
  if (on instanceof RegExp) return on.test(`${request.method} ${request.path}`);
  return on === "write" ? request.isWrite : on === request.operation;
}

async function strike({ answer, meanwhile, struck }, request, nowMs) {
  struck.push(request);
  if (meanwhile) return meanwhile(request);
  if (answer === "hang-up") throw new HangUp();
  if (answer === "empty") throw new Refusal(200, "");
  if (answer === "hiccup") throw new Refusal(200, HICCUP, { errors: [{ message: HICCUP }] });
  if (answer === "rate-limit") throw rateLimited(nowMs + 3_600_000);
  if (answer === "secondary-rate-limit") {
    throw new Refusal(403, "You have exceeded a secondary rate limit.", { headers: { "retry-after": "1" } });
  }
  throw new Refusal(answer, answer >= 500 ? "Server Error" : "Refused by the stand-in");
}

export function rateLimited(resetMs) {
  const headers = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(Math.ceil(resetMs / 1000)) };
  return new Refusal(403, "API rate limit exceeded.", { headers });
}
