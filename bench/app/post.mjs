// Deliveries as a bad day brings them: some lost, some repeated, all shuffled, many at once.
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { signed } from "../../test/world/app-server.ts";

const [LOST, REPEATED] = [0.05, 0.05];

let seed = 1;
const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
export const pick = (items) => items[Math.floor(random() * items.length)];

const shuffled = (items) =>
  items
    .map((item) => [random(), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);

/** The pending events that are to arrive, signed. `talk` makes one more, until there are `least`. */
export function takeDeliveries(world, { least = 0, talk }) {
  const arriving = [];
  let lost = 0;
  do {
    for (const event of world.events.drop().flatMap((each) => world.gate.addressed(each) ?? [])) {
      const delivery = { ...signed(event), event };
      if (random() < LOST) lost++;
      else arriving.push(...(random() < REPEATED ? [delivery, delivery] : [delivery]));
    }
  } while (arriving.length < least && talk());
  return { deliveries: shuffled(arriving), lost };
}

const sender = new Worker(new URL("sender.mjs", import.meta.url));

/** Sends them all, each to one of `servers`. Gives the `ms` that it took, and each one's `sentAt`. */
export async function post(deliveries, servers) {
  sender.postMessage(deliveries.map(({ headers, body }) => ({ url: pick(servers).url, headers, body })));
  const [result] = await once(sender, "message");
  return result;
}

export const stopSender = () => sender.terminate();
