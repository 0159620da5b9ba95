import { SECOND } from "../../base/duration.ts";
import { NearlySpent } from "../../sync/host/errors.ts";
import type { Host } from "../../sync/host/host.ts";
import type { Api } from "./client.ts";
import type { Headers } from "./errors.ts";

/** The share of each hourly limit that a sweep, with the work that it starts, leaves to what people do. */
const SWEEP_LEAVES = 0.5;

/** The last requests of an hour are for closing checks that we can no longer vouch for, and for saying so. */
const reserveOf = (limit: number) => Math.max(5, limit / 20);

/** What is left of one token's hourly limits, as GitHub's replies report it. */
export class Budget {
  /** REST and GraphQL have one each. An Enterprise host may have no limits, and then reports none. */
  readonly #hours = new Map<string, { limit: number; left: number; promised: number; endsAt: number }>();
  #skew = 0;

  /** By GitHub's clock. */
  get now(): number {
    return Date.now() + this.#skew;
  }

  /** Sets requests aside for work that a sweep has started. */
  promise(requests: number): void {
    for (const hour of this.#hours.values()) hour.promised += requests;
  }

  /** Zero while a sweep may go on. */
  get sweepWaitMs(): number {
    const low = [...this.#hours.values()].filter(({ limit, left, promised }) => left - promised < limit * SWEEP_LEAVES);
    return Math.max(0, ...low.map(({ endsAt }) => endsAt - this.now));
  }

  /** Has a client report here, and stop short of the reserve but within the function that this returns. */
  guard(api: Pick<Api, "hook">): Host["withReserve"] {
    let open = 0;
    api.hook.wrap("request", async (request, options) => {
      const kind = options.url.endsWith("/graphql") ? "graphql" : "rest";
      const hour = this.#hours.get(kind);
      if (hour && open < 1 && hour.endsAt > this.now && hour.left <= reserveOf(hour.limit) * (1 - open))
        throw new NearlySpent(hour.endsAt, this.now);
      // Others may be sent before this one is answered.
      if (hour) hour.left--;
      const response = await request(options);
      this.#note(kind, response.headers);
      return response;
    });
    return (work, share = 1) => {
      open += share;
      return work().finally(() => (open -= share));
    };
  }

  #note(kind: string, headers: Headers): void {
    this.#skew = Date.parse(String(headers.date)) - Date.now() || 0;
    const figure = (name: string) => Number(headers[`x-ratelimit-${name}`]);
    const [before, endsAt] = [this.#hours.get(kind), figure("reset") * SECOND];
    const promised = before?.endsAt === endsAt ? before.promised : 0;
    if (endsAt) this.#hours.set(kind, { limit: figure("limit"), left: figure("remaining"), promised, endsAt });
  }
}
