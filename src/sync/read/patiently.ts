import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../../base/duration.ts";

export const PATIENCE = [0.5, 1, 2, 5, 10].map((seconds) => seconds * SECOND);

/** GitHub's API can lag behind its events, and no later event would bring us back. Gives the last that was seen. */
export async function patiently<T>(
  look: () => Promise<T>,
  lags: (seen: T) => boolean | Promise<boolean>,
  waits = PATIENCE,
): Promise<T> {
  let seen = await look();
  for (const wait of waits) {
    if (!(await lags(seen))) break;
    await sleep(wait);
    seen = await look();
  }
  return seen;
}
