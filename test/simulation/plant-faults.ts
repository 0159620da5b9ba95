// Shows that the simulation can fail: each fault goes into a scratch copy of the gate, and must be caught there.
import { withBundle } from "./bundle.ts";
import { FAULTS, type Fault } from "./faults.ts";
import type { Tally } from "./tally.ts";
import { simulateOnAllCores } from "./workers.ts";

async function catchOf(fault: Fault, search?: Map<number, number>): Promise<Tally["failure"]> {
  return withBundle(fault, async (bundle) => {
    const { history } = fault;
    if (history && !search) {
      const { play } = await import(bundle);
      return play(history).then(
        () => undefined,
        ({ message }) => ({ message, history }),
      );
    }
    for await (const { failure, histories, seed } of simulateOnAllCores(bundle, search ?? new Map([[1, 20_000]]))) {
      if (!failure) continue;
      const where = `It took ${histories} histories of seed ${seed}: ${JSON.stringify(failure.history)}`;
      return { ...failure, message: `${failure.message}\n        ${where}` };
    }
    return undefined;
  });
}

/** With no names, plants every fault. With `search`, looks through so many histories of each seed instead of the kept one. */
export async function plantFaults(names: string[], search?: Map<number, number>): Promise<boolean> {
  const known = FAULTS.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) throw new Error(`${unknown} is not a fault. These are: ${known.join(", ")}.`);
  const faults = FAULTS.filter(({ name }) => names.length === 0 || names.includes(name));
  const { play } = await withBundle(undefined, (bundle) => import(bundle));
  let caught = 0;
  for (const fault of faults) {
    const failure = await catchOf(fault, search);
    console.log(`${failure ? "caught" : "MISSED"}  ${fault.name}. ${failure?.message ?? ""}`);
    if (!failure) continue;
    // The catch only counts if the true gate gets this history right; this throws if it does not.
    await play(failure.history);
    caught++;
  }
  console.log(`${caught} of ${faults.length} faults were caught.`);
  return caught === faults.length;
}
