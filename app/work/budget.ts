import { SECOND } from "../../src/base/duration.ts";

/** A sweep leaves this much of each hourly limit to what people do. */
const RESERVE = 0.5;

/** By installation: when its hour ends, if it is into its reserve. */
const lowUntil = new Map<number, number>();

export function noteBudget(installation: number, headers: Record<string, string | number | undefined>): void {
  const figure = (name: string) => Number(headers[`x-ratelimit-${name}`]);
  // An Enterprise host may have no limit, and then sends no figures.
  const isLow = figure("remaining") < figure("limit") * RESERVE;
  if (!isLow) return;
  const theirNow = Date.parse(String(headers.date)) || Date.now();
  lowUntil.set(installation, Date.now() + figure("reset") * SECOND - theirNow);
}

/** How long this installation's sweep has to wait. */
export function sweepWaitMs(installation: number): number {
  const wait = (lowUntil.get(installation) ?? 0) - Date.now();
  if (wait <= 0) lowUntil.delete(installation);
  return Math.max(0, wait);
}
