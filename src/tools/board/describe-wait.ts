import { DAY, HOUR, MINUTE } from "../../base/duration.ts";

/** A wait, as coarsely as a person would say it. */
export function describeWait(ms: number): string {
  if (ms < MINUTE) return "under a minute";
  if (ms < HOUR) return `${Math.floor(ms / MINUTE)} min`;
  return ms < 2 * DAY ? `${Math.floor(ms / HOUR)} h` : `${Math.floor(ms / DAY)} days`;
}
